// What the exported scripts share. bundling.py joins these modules into one script.

/**
 * @typedef {object} Test
 * @property {string} name
 * @property {Record<string, string>} css Each variant's stylesheet. The control's is empty.
 * @property {string} url A regular expression for the pages under test.
 */

/**
 * A function that shows a variant, or the page as it is if the variant is unknown. The sheet is constructed: it comes
 * last in the cascade, as when it was verified, outlives a router that replaces the head, and needs no nonce.
 *
 * The site gets a list of adopted sheets of its own to assign and change. The browser gets that list with our sheet at
 * the end. A second test wraps the first one's list in the same way.
 * @param {Test} test
 */
export function painter(test) {
  const key = "adoptedStyleSheets";
  const sheet = new CSSStyleSheet();
  const own = [...document[key], sheet];
  const inner = /** @type {any} */ (document).__lookupSetter__(key);
  const adopt = (sheets = own) => inner?.call(document, [...sheets.filter((each) => each && each !== sheet), sheet]);
  const list = new Proxy(own, { set: (_, place, value) => Reflect.set(own, place, value) && !adopt() });
  adopt();
  Object.defineProperty(document, key, {
    configurable: true,
    get: () => list,
    set([...sheets]) {
      adopt(sheets);
      own.splice(0, own.length, ...sheets);
    },
  });
  // Session recorders put an accessor of their own in the place of ours.
  setInterval(() => {
    const now = document[key];
    if (now !== list && !now.includes(sheet)) document[key] = [...now, sheet];
  }, 200);
  let css = "";
  // Firefox cannot tell a selector that it is still reading the page, so we do. See variant/guard.py.
  const paint = () => sheet.replaceSync(document.readyState === "loading" ? css.replaceAll("body:not(:last-of-type)", "body") : css);
  addEventListener("readystatechange", paint, true);
  return (/** @type {unknown} */ variant = "") => {
    css = test.css[`${variant}`] || "";
    paint();
  };
}

/**
 * If this is no real visit, show the variant that the address asks for, as in ?vflow=a, or say why there is none.
 * @param {Test} test
 * @returns {boolean} Whether it is no real visit, so that nothing may be counted.
 */
export function previews(test) {
  const asked = /[?&]vflow=([^&#]*)/i.exec(location.href)?.[1].toLowerCase();
  if (asked === undefined && location.protocol !== "file:") return false;
  const names = Object.keys(test.css);
  const show = painter(test);
  const page = () => location.pathname + (/^#[/!][^?]*/.exec(location.hash) || "");
  const opened = page();
  if (!names.includes(`${asked}`)) console.warn(`${test.name}: to preview, open ?vflow=${names.join(" or ")}`);
  follow(() => show((at(test.url) || page() === opened) && asked));
  return true;
}

/** @param {string} pattern */
export function at(pattern) {
  return RegExp(pattern).test(location.href);
}

/** A page that is prerendered, in a background tab or in the back-forward cache is not seen. */
export function isSeen() {
  return !document.hidden && !(/** @type {any} */ (document).prerendering);
}

/**
 * Call `sync` now, whenever a router changes the address, and whenever the page comes into view, before the next paint.
 * @param {(event?: any) => void} sync
 */
export function follow(sync) {
  for (const key of /** @type {const} */ (["pushState", "replaceState"])) {
    const inner = history[key];
    history[key] = (...args) => {
      inner.apply(history, args);
      sync();
    };
  }
  for (const type of ["popstate", "pageshow", "visibilitychange", "prerenderingchange"]) {
    addEventListener(type, sync, true);
  }
  /** @type {any} */ (window).navigation?.addEventListener?.("currententrychange", sync);
  sync();
}
