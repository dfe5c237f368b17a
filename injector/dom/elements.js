// Numbers for elements, so that Python can refer to them, and small questions about how one looks.

/** @typedef {HTMLElement | SVGElement} Styled */
/** @typedef {[number, number, number, number]} Rgba Channels from 0 to 255, alpha from 0 to 1. */
/** @typedef {{element: Styled, parent: number, index: number}} Entry */

/** @type {Entry[]} */
const registry = [];
/** @type {WeakMap<Element, number>} */
const numbers = new WeakMap();

/**
 * @param {Element} element
 * @param {number} [index] Its place among its parent's children, if the caller knows it.
 * @returns {number}
 */
function idOf(element, index) {
  let id = numbers.get(element);
  if (id === undefined) {
    const parent = element.parentElement;
    const entry = {
      element: /** @type {Styled} */ (element),
      parent: parent ? idOf(parent) : -1,
      index: index ?? (parent ? [...parent.children].indexOf(element) : 0),
    };
    id = registry.push(entry) - 1;
    numbers.set(element, id);
  }
  return id;
}

/**
 * The element with this number or, if the page has rendered it anew, the one that took its place.
 * @param {number} id
 * @returns {Styled}
 */
function elementOf(id) {
  const entry = registry[id];
  if (!entry.element.isConnected && entry.parent >= 0) {
    const heir = elementOf(entry.parent).children[entry.index];
    if (heir?.isConnected && heir.localName === entry.element.localName) {
      entry.element = /** @type {Styled} */ (heir);
      numbers.set(heir, id);
    }
  }
  return entry.element;
}

/** @type {WeakMap<Element, CSSStyleDeclaration>} */
const liveStyles = new WeakMap();

/**
 * Stands in for the browser's own in all these files. That one makes a new object at each call, though each is live.
 * @param {Element} element
 * @param {string | null} [pseudo]
 * @returns {CSSStyleDeclaration}
 */
function getComputedStyle(element, pseudo) {
  if (pseudo) return window.getComputedStyle(element, pseudo);
  let style = liveStyles.get(element);
  if (!style) liveStyles.set(element, (style = window.getComputedStyle(element)));
  return style;
}

/**
 * The children that are drawn, through open shadow roots and slots.
 * @param {Element} element
 * @returns {Iterable<Node>}
 */
function drawnChildren(element) {
  if (element instanceof HTMLSlotElement && element.assignedNodes().length) return element.assignedNodes();
  const children = []; // faster than `childNodes`, which is another live object for each element
  for (let child = (element.shadowRoot ?? element).firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}

const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (
  new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true })
);
/** @type {Map<string, Rgba>} */
const knownColours = new Map();

/**
 * Any CSS colour, `oklch()` included, in sRGB.
 * @param {string} colour
 * @returns {Rgba}
 */
function rgba(colour) {
  let value = knownColours.get(colour);
  if (!value) {
    pen.clearRect(0, 0, 1, 1);
    pen.fillStyle = colour;
    pen.fillRect(0, 0, 1, 1);
    const [r, g, b, a] = pen.getImageData(0, 0, 1, 1).data;
    knownColours.set(colour, (value = [r, g, b, a / 255]));
  }
  return value;
}

/**
 * @param {Rgba} top
 * @param {Rgba} bottom Opaque.
 * @returns {Rgba}
 */
function over(top, bottom) {
  if (!top[3]) return bottom;
  const mix = (/** @type {number} */ i) => Math.round(top[i] * top[3] + bottom[i] * (1 - top[3]));
  return [mix(0), mix(1), mix(2), 1];
}

/** @param {CSSStyleDeclaration} style */
function borderCount(style) {
  if (style.borderWidth === "0px") return 0;
  return ["top", "right", "bottom", "left"].filter(
    (side) =>
      parseFloat(style.getPropertyValue(`border-${side}-width`)) > 0 &&
      rgba(style.getPropertyValue(`border-${side}-color`))[3] > 0,
  ).length;
}

/** @param {CSSStyleDeclaration} style */
function castsShadow({ boxShadow }) {
  return [...boxShadow.matchAll(/(\w+\([^)]*\))([^,]*)/g)].some(([, colour, sizes]) => rgba(colour)[3] && /[1-9]/.test(sizes));
}

/**
 * @param {Node} node
 * @returns {node is Text}
 */
function isInk(node) {
  return node instanceof Text && /\S/.test(node.data);
}

/** @param {Element} element */
function isVisible(element) {
  if (getComputedStyle(element).display === "contents")
    return [...element.childNodes].some(isInk) || [...element.children].some(isVisible);
  const { width, height } = element.getBoundingClientRect();
  const hasSize = (width > 1 && height > 1) || (width !== 1 && [...element.children].some(isVisible));
  return hasSize && element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
}

/**
 * Words by which a person would know the element, with a space wherever the layout shows one, as between a price and
 * the old price.
 * @param {Element} element
 * @returns {string}
 */
function wordsOf(element) {
  let words = writtenWordsOf(element);
  if (!element.childElementCount || !words || words.length >= 80) return words;
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const runs = [];
  let [from, before] = [0, /** @type {DOMRect | undefined} */ (undefined)];
  for (let text = walker.nextNode(); text; text = walker.nextNode()) {
    const rects = isInk(text) ? [...textRects(text)] : [];
    if (!rects.length) continue;
    const run = String(text.nodeValue).trim().replace(/\s+/g, " ");
    const start = words.toLowerCase().indexOf(run.toLowerCase(), from);
    if (start < 0) break;
    runs.push(run);
    const gap = before ? Math.max(rects[0].left - before.right, before.left - rects[0].right) : 0;
    const joined = start === from && gap > 0.15 * rects[0].height;
    if (joined) words = `${words.slice(0, start)} ${words.slice(start)}`;
    [from, before] = [start + run.length + Number(joined), rects.at(-1)];
  }
  const isDoubled = runs.length === 2 && runs[0] === runs[1];
  const waitsToRollIn = isDoubled && before && !overlaps(edgesOf(before), edgesOf(element.getBoundingClientRect()));
  return waitsToRollIn ? words.slice(0, runs[0].length) : words;
}

/**
 * The same whatever the layout, for what is stored and compared later. What was typed into a field is never read out.
 * @param {Element} element
 * @returns {string}
 */
function writtenWordsOf(element) {
  const attribute = ["aria-label", "alt", "placeholder", "title"]
    .map((name) => element.getAttribute(name))
    .find(Boolean);
  let words;
  if (element instanceof HTMLInputElement && isInputButton(element)) words = element.value;
  else if (element.matches("input, select, textarea")) {
    words = attribute || /** @type {HTMLInputElement} */ (element).labels?.[0]?.innerText;
  } else if (element instanceof HTMLElement && !element.isContentEditable) words = element.innerText;
  return (words?.trim() || attribute || "").slice(0, 400).replace(/\s+/g, " ").slice(0, 120).toWellFormed();
}

/** @param {HTMLInputElement} input */
function isInputButton(input) {
  return ["submit", "button", "reset"].includes(input.type);
}
