// Tries styles on the live page and takes them off again.

/** @typedef {[number[], Record<string, string>][]} Changes Declarations for lists of elements. */
/**
 * @typedef {object} Touched
 * @property {string | null} attribute The page's own `style`, which `text` and `before` hold too.
 * @property {string} text
 * @property {CSSStyleDeclaration} before
 * @property {Record<string, string>} ours
 * @property {string} written The inline style as we left it.
 */

/**
 * Our stylesheets by purpose. Constructed sheets add no element, and a content security policy allows them.
 * @type {Map<string, CSSStyleSheet>}
 */
const sheets = new Map();
/**
 * What each of them holds. Setting it anew would have every element matched again.
 * @type {Map<string, string>}
 */
const sheetTexts = new Map();

/**
 * @param {string} name
 * @param {string} css Empty removes the sheet.
 */
function setSheet(name, css) {
  const sheet = sheets.get(name) ?? new CSSStyleSheet();
  const at = document.adoptedStyleSheets.indexOf(sheet);
  sheets.set(name, sheet);
  if (/position: *(fixed|sticky)/.test(css + (at < 0 ? "" : sheetTexts.get(name)))) pins.of = null;
  if (css && css !== sheetTexts.get(name)) {
    sheet.replaceSync(css);
    sheetTexts.set(name, css);
  }
  if (css && at < 0) document.adoptedStyleSheets.push(sheet);
  if (!css && at >= 0) document.adoptedStyleSheets.splice(at, 1);
}

/** @type {Map<Styled, Touched>} */
const touched = new Map();

/**
 * Make these the only inline styles of ours. A reflow after an inline change costs a fraction of one after a change
 * to a stylesheet, which has every element matched again. Any that the page has written over are set anew.
 * @param {Changes} changes
 */
function setInline(changes) {
  /** @type {Map<Styled, Record<string, string>>} */
  const wanted = new Map();
  for (const [ids, declarations] of changes) {
    for (const element of ids.map(elementOf)) wanted.set(element, { ...wanted.get(element), ...declarations });
  }
  for (const [element, touch] of touched) {
    const isWanted = JSON.stringify(touch.ours) === JSON.stringify(wanted.get(element));
    if (isWanted && (outset.asInFormat2 || element.style.cssText === touch.written)) wanted.delete(element);
    else untouch(element, touch);
  }
  for (const [element, ours] of wanted) touched.set(element, writeInline(element, ours));
}

/**
 * @param {Styled} element
 * @param {Record<string, string>} ours
 * @returns {Touched} What `untouch` needs to take them off.
 */
function writeInline(element, ours) {
  const before = document.createElement("i").style;
  const [attribute, text] = [element.getAttribute("style"), element.style.cssText];
  before.cssText = text;
  for (const [name, value] of Object.entries(ours)) element.style.setProperty(name, value, "important");
  return { attribute, text, before, ours, written: element.style.cssText };
}

/**
 * Take our declarations off, keep any that the page set meanwhile, and otherwise restore the attribute exactly.
 * @param {Styled} element
 * @param {Touched} touch
 */
function untouch(element, { attribute, text, before, ours, written }) {
  const { style } = element;
  touched.delete(element);
  if (style.cssText !== written) {
    const expected = document.createElement("i").style;
    expected.cssText = text;
    for (const [name, value] of Object.entries(ours)) expected.setProperty(name, value, "important");
    for (const name of expected) {
      if (style.getPropertyValue(name) !== expected.getPropertyValue(name)) continue;
      style.setProperty(name, before.getPropertyValue(name), before.getPropertyPriority(name));
    }
    return;
  }
  style.cssText = text;
  if (element.getAttribute("style") === attribute) return;
  if (attribute === null) element.removeAttribute("style");
  else element.setAttribute("style", attribute);
}

/**
 * What trials measure: the shapes, their layout when captured, and how far the page has moved them by itself since.
 * @type {{nodes: PageNode[], shapes: Shape[], layout: number[], drift: number[] | null, version: number}}
 */
let watched = { nodes: [], shapes: [], layout: [0], drift: null, version: -1 };

/**
 * Have trials measure some shapes of an earlier capture. Otherwise they measure all of the latest.
 * @param {string} name
 * @param {number[]} indices
 * @param {number[]} layout
 */
function watch(name, indices, layout) {
  const { nodes, shapes } = /** @type {Walk} */ (captures.get(name));
  watched = { nodes, shapes: indices.map((i) => shapes[i]), layout, drift: null, version: -1 };
}

/**
 * The layout that each candidate gives. What the page changes by itself, as a carousel does, is taken out.
 * @param {(Changes | string)[]} candidates Inline changes, or the text of a stylesheet.
 * @param {Changes} keep What to leave showing.
 * @returns {number[][]}
 */
function trial(candidates, keep) {
  const read = () => measure(watched.shapes, watched.nodes);
  try {
    if (watched.version !== pageVersion()) {
      watched.version = version;
      setInline([]);
      watched.drift = read().map((value, i) => value - watched.layout[i]);
    }
    const { drift } = watched;
    return candidates.map((candidate) => {
      setInline(typeof candidate === "string" ? [] : candidate);
      if (typeof candidate === "string") setSheet("trial", candidate);
      return drift ? read().map((value, i) => tenths(value - drift[i])) : read();
    });
  } finally {
    setSheet("trial", "");
    setInline(keep);
    forgetOwnChanges();
  }
}

/**
 * How many ids' worth of specificity a rule needs on top of `!important` to beat the site's rules wherever it is
 * linked; -1 if none is enough.
 * @param {string} selector
 * @param {Record<string, string>} declarations
 */
function boostNeeded(selector, declarations) {
  const elements = matches(selector).slice(0, 50);
  const names = Object.keys(declarations);
  const read = () =>
    elements.flatMap((element) => names.map((name) => String(element.computedStyleMap().get(name)))).join();
  const body = names.map((name) => `${name}: ${declarations[name]} !important`).join(";");
  try {
    setInline([[elements.map((element) => idOf(element)), declarations]]);
    const wanted = read();
    setInline([]);
    return [0, 1, 2, 3].findIndex((boost) => {
      setSheet("trial", `:where(${selector})${":not(#_)".repeat(boost)} {${body}}`);
      return read() === wanted;
    });
  } finally {
    setSheet("trial", "");
    forgetOwnChanges();
  }
}

/**
 * @param {number} id
 * @returns {number[][]} The colours of its text and its background.
 */
function coloursOf(id) {
  const style = getComputedStyle(elementOf(id));
  return [rgba(style.color), rgba(style.backgroundColor)];
}

/**
 * @typedef {object} Setting What an element's styles and its ancestors' add up to.
 * @property {number} opacity
 * @property {boolean} pinned
 * @property {boolean} scrolls Whether the nearest box that clips can be scrolled.
 * @property {Clipper | null} outside
 * @property {Clipper | null} inside
 * @property {Clipper | null} positioned
 */

/**
 * @param {Element | null} element
 * @param {Map<Element, Setting>} known
 * @returns {Setting}
 */
function settingOf(element, known) {
  if (!element) return { opacity: 1, pinned: false, scrolls: false, outside: null, inside: null, positioned: null };
  let setting = known.get(element);
  if (setting) return setting;
  const holder = element.assignedSlot ?? element.parentNode;
  const around = settingOf(holder instanceof ShadowRoot ? holder.host : holder instanceof Element ? holder : null, known);
  const style = getComputedStyle(element);
  const { position } = style;
  const outside = position === "fixed" ? SCREEN_EDGE : position === "absolute" ? around.positioned : around.inside;
  const isRoot = element === document.documentElement || element === document.body;
  const own = isRoot ? outside : clipperOf(idOf(element), style, outside);
  const inside = own && element === unrolled ? { ...own, outer: null, y: false } : own;
  const unread = position === "absolute" && /^rect\([01]px,? [01]px/.test(style.clip);
  setting = {
    opacity: unread ? 0 : around.opacity * Number(style.opacity),
    pinned: around.pinned || position === "fixed" || position === "sticky",
    scrolls: own === outside ? around.scrolls : /auto|scroll/.test(style.overflow),
    outside,
    inside,
    positioned: position !== "static" || style.transform !== "none" ? inside : around.positioned,
  };
  known.set(element, setting);
  return setting;
}

/**
 * @template T
 * @param {string} css
 * @param {() => T} read
 * @returns {T} What is read while the page wears the stylesheet, with its entrances at their end.
 */
function whileWearing(css, read) {
  try {
    setSheet("trial", css);
    if (css.includes("animation")) document.getAnimations().forEach(stopAnimation);
    return read();
  } finally {
    setSheet("trial", "");
    forgetOwnChanges();
  }
}

/**
 * Like `trial`, for a stylesheet that may also clip, fade, pin or cover what it likes: a Restyled of rules/harm.py.
 * @param {string} css
 */
function trialDesign(css) {
  const { nodes, shapes, layout } = watched;
  const elementIn = (/** @type {Shape} */ shape) => elementOf(nodes[shape.node].id);
  /** @type {(shape: Shape, row: number[], known: Map<Element, Setting>) => {opacity: number, covered: boolean}} */
  const looks = (shape, row, known) => {
    const drawn = shape.texts.length ? shape.texts.map(elementOf) : [elementIn(shape)];
    const shown = drawn.filter((each) => getComputedStyle(each).visibility === "visible");
    const covered = shape.kind !== "frame" && onScreen(row) && coverOf(elementIn(shape), row) !== null;
    return { opacity: Math.max(0, ...shown.map((each) => settingOf(each, known).opacity)), covered };
  };
  /** @type {(values: number[], at: number) => number[]} */
  const rowIn = (values, at) => values.slice(1 + at * ROW, 1 + (at + 1) * ROW);
  const still = watched.version === pageVersion() ? layout : measure(shapes, nodes);
  const after = whileWearing(css, () => {
    const known = new Map();
    const settings = shapes.map((shape) => settingOf(elementIn(shape), known));
    const reclipped = shapes.map((shape, at) => ({ ...shape, clipper: settings[at][shape.boxed ? "outside" : "inside"] }));
    const values = measure(reclipped, nodes);
    return { values, settings, looks: shapes.map((shape, at) => looks(shape, rowIn(values, at), known)) };
  });
  const known = new Map();
  const facts = after.looks.map(({ opacity, covered }, at) => {
    const isAsCaptured = !covered && opacity >= nodes[shapes[at].node].opacity;
    const was = isAsCaptured ? { opacity, covered } : looks(shapes[at], rowIn(still, at), known);
    const { pinned, scrolls } = after.settings[at];
    return [was.opacity ? opacity / was.opacity : 1, pinned, covered && !was.covered, scrolls].map(Number);
  });
  return [after.values.map((value, i) => tenths(value - still[i] + layout[i])), facts];
}
