// Finds what switches the site's theme. The stylesheets suggest markers, and each is tried on the page.

/**
 * @typedef {object} Marker A class or an attribute of the page's outermost elements, or a checkbox.
 * @property {string} text Its selector.
 * @property {boolean} sure Whether its name or its rules show that it is meant for the whole page.
 * @property {boolean} reaches Whether it styles other elements than the one that has it.
 */

const MARKER = /\.(?:[\w-]|[^\0-\x7f]|\\[\da-f]{1,6} ?|\\.)+|\[(?:"(?:\\.|[^"\\])*"|[^\]"])+\]|#[\w-]+:checked/g;
const THEME_NAME =
  /^\.((is|theme|mode)-+)?(dark|night|light|dim|sepia)([-_]?(mode|theme))?$|^\.theme-|^\[[\w-]*(theme|mode|scheme)/i;
const PAINTS = /^(--|color|background|filter)/;
const PAGE_TEXTS = "body, h1, h2, p, a";
const INLINE_SCHEMES = ["dark", "light"].map((scheme) => `[style*="color-scheme: ${scheme}"]`);
/** More markers of unclear purpose than this are a library's components and utilities. */
const MOST_UNSURE = 12;
const MOST_MARKERS = 60;
/** A ground whose lightness changes by this much, of 255, needs other colours on it. */
const OTHER_GROUND = 64;
/**
 * How to show each theme that has been found, by a selector for it. Each returns how to undo that.
 * @type {Map<string, () => () => void>}
 */
const switches = new Map();
let switchBack = () => {};

/**
 * The root, the body, and the wrappers that hold some of these elements and most of the page.
 * @param {Element[]} elements
 */
function themeHosts(elements) {
  const size = (/** @type {Element} */ element) => element.getElementsByTagName("*").length;
  const outer = new Set(elements.flatMap((element) => lineOf(element).slice(1)));
  return [...outer].filter((element) => size(element) >= size(document.body) / 2).map((each) => /** @type {Styled} */ (each));
}

/**
 * A rule's selectors, with those of the rules that it is nested in.
 * @param {CSSRule | null} rule
 * @returns {string[]}
 */
function fullSelectors(rule) {
  if (!rule) return [];
  const outer = fullSelectors(rule.parentRule);
  if (rule instanceof CSSScopeRule && rule.start) return [`:is(${rule.start})`];
  if (!(rule instanceof CSSStyleRule)) return outer;
  const own = rule.selectorText.includes(",") ? selectorList(rule.selectorText) : [rule.selectorText];
  if (!outer.length) return own;
  const parent = outer.length > 1 ? `:is(${outer.join()})` : outer[0];
  return own.map((each) => (/&|:scope/.test(each) ? each : `& ${each}`).replace(/&|:scope/g, () => parent));
}

/**
 * Whether a rule gives new values to the custom properties that the page takes its colours from.
 * @param {CSSStyleDeclaration} style
 * @param {CSSStyleDeclaration} inherited
 * @param {Set<string>} inUse Colours, as their channels.
 */
function setsPalette(style, inherited, inUse) {
  const shared = [...style]
    .filter((name) => /^--(?!tw-)/.test(name))
    .map((name) => inherited.getPropertyValue(name))
    .filter((value) => /[^\d.]/.test(value));
  const isInUse = (/** @type {string} */ value) => CSS.supports("color", value) && inUse.has(rgba(value).join());
  return Boolean(style.colorScheme) || shared.length >= 3 || shared.some(isInUse);
}

/**
 * Whether a rule draws a box that no whole page is: one that is framed, rounded, inline, afloat or to be clicked.
 * @param {CSSStyleDeclaration} style
 */
function drawsPart({ borderRadius, borderStyle, display, position, cursor }) {
  const isFramed = /[1-9]|var/.test(borderRadius) || /solid|dashed/.test(borderStyle);
  return isFramed || display.startsWith("inline") || /absolute|fixed|sticky/.test(position) || cursor === "pointer";
}

/**
 * The markers that would bring a rule with colours to bear on these elements, or take one away.
 * @param {Element[]} elements
 * @param {Styled[]} hosts
 * @returns {Marker[]}
 */
function suggestedMarkers(elements, hosts) {
  const concerned = [...new Set(elements.flatMap((each) => [...lineOf(each), ...[...each.querySelectorAll("*")].slice(0, 8)]))];
  const present = new Set(concerned.flatMap((element) => [...element.classList].map((name) => `.${CSS.escape(name)}`)));
  const anyHost = `:is(${hosts.map(pathFromRoot).join()})`;
  const inherited = getComputedStyle(hosts[0]);
  const styles = concerned.map((element) => getComputedStyle(element));
  const colours = styles.flatMap((style) => [rgba(style.color), rgba(style.backgroundColor)]);
  const inUse = new Set(colours.filter((colour) => colour[3]).map(String));
  /** @type {(selector: string, among: Element[]) => boolean} */
  const fits = (selector, among) => {
    try {
      return among.some((element) => element.matches(selector));
    } catch {
      return false; // not valid outside its rule
    }
  };
  /** @param {string} selector A framework's scoping class is on them too, but also on all that they hold. */
  const namesHosts = (selector) => fits(selector, hosts) && matches(selector).every((each) => hosts.some((host) => host === each));
  /** @type {Map<string, Marker>} */
  const found = new Map(INLINE_SCHEMES.map((text) => [text, { text, sure: true, reaches: true }]));
  /** @type {Set<string>} Those whose rules, and not just their names, show that they are meant for the whole page. */
  const proven = new Set();
  for (const rule of siteStyles().rules) {
    const { style } = /** @type {CSSStyleRule} */ (rule);
    for (const whole of style ? fullSelectors(rule) : []) {
      const selector = whole.replace(/::[\w-]+$|:(hover|active|focus[\w-]*)(?![\w)-])/g, "");
      const tokens = [...new Set(selector.match(MARKER))];
      const absent = tokens.filter((token) => token[0] === "." && !present.has(token));
      if (absent.length > 1 && !/[(~+]/.test(selector)) continue;
      if (![...style].some((name) => PAINTS.test(name))) break;
      for (const text of tokens) {
        const swap = (/** @type {string} */ to) => selector.replace(MARKER, (token) => (token === text ? to : token));
        const swapped = swap(text[0] === "#" ? text.split(":")[0] : anyHost);
        if (!fits(swapped, concerned) && !(selector.includes(":not(") && fits(swap(":not(*)"), concerned))) continue;
        const compound = selector.split(/[ >]+/).find((part) => part.includes(text)) ?? "";
        const rest = compound.replace(text, "").replace(":not()", "");
        const anchored = /^(html|body|:root)\b/.test(compound) || (/^[.#]/.test(rest) && namesHosts(rest));
        const known = found.get(text);
        if (anchored || setsPalette(style, inherited, inUse)) proven.add(text);
        found.set(text, {
          text,
          sure: known?.sure || proven.has(text) || THEME_NAME.test(text),
          reaches: known?.reaches || !fits(swapped, hosts) || selector.includes(" "),
        });
      }
    }
  }
  for (const rule of siteStyles().rules) {
    if (!(rule instanceof CSSStyleRule)) continue;
    const doubted = rule.selectorText.split(", ").filter((text) => found.has(text) && !proven.has(text) && !fits(text, hosts));
    if (doubted.length && drawsPart(rule.style)) for (const text of doubted) found.delete(text);
  }
  const isPart = (/** @type {Marker} */ { text }) =>
    text[0] !== "#" && !fits(text, hosts) && document.querySelector(text) !== null;
  const unsure = [...found.values()].filter((marker) => !marker.sure && !isPart(marker));
  const likely = unsure.filter((marker) => unsure.length <= MOST_UNSURE || marker.reaches || fits(marker.text, hosts));
  const sure = [...found.values()].filter((marker) => marker.sure);
  const named = sure.filter((marker) => THEME_NAME.test(marker.text));
  return [...new Set([...named, ...sure, ...likely])].slice(0, MOST_MARKERS);
}

/**
 * Put a marker on the hosts, or take it off where one has it.
 * @param {string} text
 * @param {Styled[]} hosts
 * @param {boolean} isOn
 * @returns {() => void} Undoes it.
 */
function toggleMarker(text, hosts, isOn) {
  if (text[0] === "#") {
    const box = /** @type {HTMLInputElement | null} */ (document.querySelector(text.split(":")[0]));
    const flip = () => void (box?.type === "checkbox" && (box.checked = !box.checked));
    flip();
    return flip;
  }
  if (INLINE_SCHEMES.includes(text)) {
    const own = getComputedStyle(hosts[0]).colorScheme;
    const scheme = text.includes("dark") === isOn ? "light" : "dark";
    if (own !== "normal") setInline([[hosts.map((host) => idOf(host)), { "color-scheme": scheme }]]);
    return () => setInline([]);
  }
  const [, name, value] = text[0] === "." ? ["", "class", text.slice(1)] : (/^\[([\w-]+)(?:\W?="(.*)")?/.exec(text) ?? []);
  if (!name || /^(style|id|hidden|dir|lang)$/.test(name)) return () => {};
  const plain = (value ?? "").replace(/\\([\da-f]{1,6}) ?|\\(.)/g, (_, code, letter) => letter ?? String.fromCodePoint(parseInt(code, 16)));
  const before = hosts.map((host) => host.getAttribute(name));
  /** @type {(host: Element, to: string | null) => void} */
  const set = (host, to) => (to === null ? host.removeAttribute(name) : host.setAttribute(name, to));
  hosts.forEach((host, at) => {
    const words = (before[at] ?? "").split(/\s+/);
    if (name !== "class") set(host, isOn ? null : plain);
    else set(host, (isOn ? words.filter((word) => word !== plain) : [...words, plain]).join(" "));
  });
  return () => hosts.forEach((host, at) => set(host, before[at]));
}

/**
 * How light the plain ground behind an element is, from 0 to 255.
 * @param {Element} element
 */
function groundLightness(element) {
  const fills = lineOf(element).slice(1).map((outer) => rgba(getComputedStyle(outer).backgroundColor));
  return lightnessOf(fills.reduceRight((under, fill) => over(fill, under), rgba(hasDarkCanvas() ? "#121212" : "#fff")));
}

/** @param {number[]} colour */
function lightnessOf([r, g, b]) {
  return 0.3 * r + 0.59 * g + 0.11 * b;
}

/**
 * Stylesheets that wait to be switched on, or that another may replace. Trying one would load it, so each counts.
 * @returns {Record<string, boolean>} See `themeMarkers`.
 */
function sheetMarkers() {
  const asleep = ':is([disabled], [media="not all"], [media="none"])';
  const markers = matches("link[rel~=stylesheet][href]").flatMap((link) => {
    const file = link.getAttribute("href")?.split(/[?#]/)[0].split("/").pop() ?? "";
    const isOn = !link.matches(asleep);
    const isTheme = link.matches("[title]:not([rel~=alternate])") || /\b(light|dark|day|night)\b/.test(file);
    if (/highlight|hljs|prism|syntax/.test(file)) return [];
    const stem = /^[\w-]+/.exec(file)?.[0].replace(/(?<=\b(light|dark|day|night))\b.*/, "");
    return stem && (!isOn || isTheme) ? [[`:root:has(link[href*="${stem}"][rel~=stylesheet]:not(${asleep}))`, isOn]] : [];
  });
  for (const { id } of matches(`style[id]${asleep}`)) markers.push([`:root:has(style#${CSS.escape(id)}:not(${asleep}))`, false]);
  const usesBoth = () => siteStyles().rules.some((rule) => rule instanceof CSSStyleRule && rule.style.cssText.includes("light-dark("));
  for (const scheme of ["light", "dark"]) {
    const meta = `meta[name="color-scheme"][content="${scheme}"]`;
    if (document.querySelector(meta) && usesBoth()) markers.push([`:root:has(${meta})`, true]);
  }
  return Object.fromEntries(markers.filter(([text, isOn]) => document.documentElement.matches(String(text)) === isOn));
}

/**
 * For each selector, the markers that change the colours of what it matches: as selectors for an ancestor, each with
 * whether it holds now.
 * @param {string[]} selectors
 * @returns {Record<string, boolean>[]}
 */
function themeMarkers(selectors) {
  const firsts = selectors.map((selector) => matches(selector)[0] ?? document.body);
  const elements = [...firsts, ...selectors.flatMap((selector) => sampleOf(selector))];
  const hosts = themeHosts(elements);
  const read = () => selectors.map((each, at) => ({ paint: paintOfMatches(each), ground: groundLightness(firsts[at]) }));
  const inks = () => [...elements, ...sampleOf(PAGE_TEXTS)].map((element) => getComputedStyle(element).color).join();
  const [usual, usualInks] = [read(), inks()];
  const ofSheets = sheetMarkers();
  const found = selectors.map(() => ({ ...ofSheets }));
  pageVersion();
  for (const { text, sure } of suggestedMarkers(elements, hosts)) {
    const ancestor = text[0] === "#" ? `:root:has(${text})` : text;
    const isOn = hosts.some((host) => host.matches(ancestor));
    const stems = text[0] === "." ? stemsOf(text.slice(1)).map((stem) => `[class*="${stem}"]`).join("") : "";
    const lasting = stems && hosts.some((host) => host.matches(stems)) === isOn ? stems : ancestor;
    const undo = toggleMarker(text, hosts, isOn);
    try {
      read().forEach(({ paint, ground }, at) => {
        if (sure ? paint === usual[at].paint : Math.abs(ground - usual[at].ground) < OTHER_GROUND) return;
        found[at][lasting] = isOn;
        // A class that paints only a ground is a library's, for whatever it is put on.
        if (THEME_NAME.test(text) || inks() !== usualInks) switches.set(isOn ? `:not(${ancestor})` : ancestor, () => toggleMarker(text, hosts, isOn));
      });
    } finally {
      undo();
    }
  }
  forgetOwnChanges();
  // A band of the page may carry the same marker, and then only the outermost elements tell the theme.
  const isShared = (/** @type {string} */ text, /** @type {number} */ at) =>
    matches(selectors[at]).some((element) => element.parentElement?.closest(text));
  return found.map((markers, at) =>
    Object.fromEntries(
      Object.entries(markers).map(([text, isOn]) => [!isOn && isShared(text, at) ? `:is(html, body)${text}` : text, isOn]),
    ),
  );
}

/**
 * The other themes that change the colours of what a selector matches, and that can be shown without loading anything.
 * @param {string} selector
 */
function themeSwitches(selector) {
  switches.clear();
  themeMarkers([selector]);
  return [...switches.keys()];
}

/** @param {string} name Any other than those of `themeSwitches` returns to the page's own theme. */
function switchTheme(name) {
  switchBack();
  switchBack = switches.get(name)?.() ?? (() => {});
}

/**
 * The custom properties that rules give to these properties of some elements, directly or through one another.
 * @param {Element[]} line An element and its ancestors.
 * @param {Element[]} among Those of them that count.
 * @param {string[]} properties
 */
function propertiesBehind(line, among, properties) {
  const rules = siteStyles().rules.filter((rule) => rule instanceof CSSStyleRule && rule.style.cssText.includes("var(--"));
  /** @type {(name: string, elements: Element[]) => string[]} */
  const usedBy = (name, elements) => {
    const fitting = /** @type {CSSStyleRule[]} */ (rules).filter(
      (rule) => rule.style.getPropertyValue(name).includes("var(") && fullSelectors(rule).some((each) => elements.some((element) => element.matches(`:is(${each})`))),
    );
    const styles = [...fitting, .../** @type {Styled[]} */ (elements)].map(({ style }) => style.getPropertyValue(name));
    return styles.join().match(/(?<=var\(\s*)--(?!tw-)[\w-]+/g) ?? [];
  };
  const found = new Set(properties.flatMap((name) => usedBy(name, among)));
  for (const name of found) for (const further of usedBy(name, line)) found.add(further);
  return [...found];
}

/**
 * A script may switch the theme by inline styles, which no rule of the site foretells. See browser/replies.py.
 * @param {string} selector
 */
function scriptedColours(selector) {
  const elements = matches(selector);
  if (!elements.length || !document.querySelector("script, [onclick], [onchange], [oninput]")) return { unless: "", inks: {} };
  const line = lineOf(elements[0]);
  const opaque = line.findIndex((each, at) => at > 0 && rgba(getComputedStyle(each).backgroundColor)[3] === 1);
  const grounds = line.slice(0, opaque + 1 || undefined);
  /** @type {string[]} */
  const absent = [];
  let unless = "";
  /** @type {(name: string, among: Element[]) => void} */
  const keepTo = (name, among) => {
    const test = `[style*="${name}"]`;
    // One more ancestor that sets it is a script's doing.
    const holders = Math.max(...elements.map((each) => lineOf(each).slice(1).filter((outer) => outer.matches(test)).length));
    absent.push(`${`${test} `.repeat(holders + 1)}*`);
    const holder = among.slice(1).find((each) => each.matches(test));
    // The browser spells the attribute its own way once a script has touched it.
    const declared = (/** @type {string} */ text) => text.split(";").find((each) => each.includes(name))?.trim() ?? "";
    const spellings = [holder?.getAttribute("style") ?? "", /** @type {Styled} */ (holder)?.style.cssText ?? ""].map(declared);
    if (spellings.every((each) => /^[\w #%(),./:-]+$/.test(each)) && elements.every((each) => holder?.contains(each)))
      unless += `:where(${[...new Set(spellings)].map((each) => `[style*="${each}"] *`).join(", ")})`;
  };
  for (const name of propertiesBehind(line, grounds, ["background", "background-color"]).slice(0, MOST_DORMANT)) keepTo(`${name}:`, line);
  for (const name of ["background:", "background-color:"]) keepTo(name, grounds);
  const style = getComputedStyle(elements[0]);
  const inks = propertiesBehind(line, line, ["color"]).flatMap((name) => {
    const value = style.getPropertyValue(name);
    const isShared = elements.every((each) => getComputedStyle(each).getPropertyValue(name) === value);
    return isShared && CSS.supports("color", value) && rgba(value)[3] === 1 ? [[hex(value), name]] : [];
  });
  return { unless: unless + (absent.length ? `:where(:not(${absent.join(", ")}))` : ""), inks: Object.fromEntries(inks) };
}
