// Dots, blobs and other decorations that a page draws with ::before and ::after. They are no elements, so no capture has them.

/** @typedef {{owner: Element, pseudo: string, style: CSSStyleDeclaration}} Ornament */

const SMALLEST_ORNAMENT = 40;
/** Of a text's box. */
const COVERED_SHARE = 0.1;
/** @type {{of: object | null, found: Ornament[]}} */
let ornaments = { of: null, found: [] };

/** Those that are painted, and lie outside the flow. */
function findOrnaments() {
  if (ornaments.of !== everything()) {
    const found = everything().elements.flatMap((owner) =>
      ["::before", "::after"].flatMap((pseudo) => {
        const style = getComputedStyle(owner, pseudo);
        if (style.content === "none" || style.position !== "absolute") return [];
        const isPainted = style.backgroundImage !== "none" || style.content.startsWith("url(") || rgba(style.backgroundColor)[3] > 0.2;
        return isPainted ? [{ owner, pseudo, style }] : [];
      }),
    );
    ornaments = { of: everything(), found };
  }
  return ornaments.found;
}

/**
 * What shows of one, on the screen.
 * @param {Element} owner
 * @param {CSSStyleDeclaration} style
 * @returns {Edges}
 */
function ornamentEdges(owner, style) {
  const line = lineOf(owner);
  const holders = line.slice(line.findIndex((each) => getComputedStyle(each).position !== "static" || getComputedStyle(each).transform !== "none"));
  const { x, y } = holders[0].getBoundingClientRect();
  const [width, height] = [style.width, style.height].map(parseFloat);
  const { a, b, c, d, e, f } = ornamentTransform(style, width, height);
  const middleX = x + holders[0].clientLeft + parseFloat(style.left) + parseFloat(style.marginLeft) + width / 2 + e;
  const middleY = y + holders[0].clientTop + parseFloat(style.top) + parseFloat(style.marginTop) + height / 2 + f;
  const [dx, dy] = [Math.hypot(a * width, c * height) / 2, Math.hypot(b * width, d * height) / 2];
  const clippers = holders.slice(0, -2).filter((each) => getComputedStyle(each).overflow !== "visible");
  /** @type {Edges} */
  const own = [middleX - dx, middleY - dy, middleX + dx, middleY + dy];
  return clippers.map((each) => edgesOf(each.getBoundingClientRect())).reduce(meet, own);
}

/**
 * With the properties `translate` and `scale`.
 * @param {CSSStyleDeclaration} style
 * @param {number[]} size
 */
function ornamentTransform(style, ...size) {
  const shift = style.translate.split(" ").map((each, axis) => (parseFloat(each) || 0) * (each.endsWith("%") ? size[axis] / 100 : 1));
  const [across, down = across] = style.scale === "none" ? [1] : style.scale.split(" ").map(Number);
  return new DOMMatrix().translate(shift[0], shift[1]).scale(across, down).multiply(new DOMMatrix(style.transform));
}

/**
 * Whether an ornament is painted after a text that it is no part of.
 * @param {Ornament} ornament
 * @param {Element} text
 */
function liesOver({ owner, pseudo, style }, text) {
  /** @type {(element: Element, other: Element) => CSSStyleDeclaration[]} */
  const apart = (element, other) => lineOf(element).flatMap((each) => (each.contains(other) ? [] : [getComputedStyle(each)]));
  const [own, theirs] = [[style, ...apart(owner, text)], apart(text, owner)].map((styles) => {
    const layers = styles.filter(({ position }) => position !== "static");
    return Number(layers.findLast(({ zIndex }) => zIndex !== "auto")?.zIndex ?? (layers.length ? 0 : -0.5));
  });
  const follows = owner.contains(text) ? pseudo === "::after" : text.compareDocumentPosition(owner) & Node.DOCUMENT_POSITION_FOLLOWING;
  return own === theirs ? Boolean(follows) : own > theirs;
}

/**
 * Whether an ornament belongs with a text: it is the text's own, or a tint or a fade across what holds the text.
 * @param {Element} text
 * @param {Ornament & {edges: Edges}} ornament
 */
function isPartOf(text, { owner, edges: [left, top, right, bottom] }) {
  const { width, height } = owner.getBoundingClientRect();
  return text.contains(owner) || (owner.contains(text) && (right - left > 0.9 * width || bottom - top > 0.9 * height));
}

/**
 * Those of some texts over which an ornament lies.
 * @param {number[]} ids
 */
function underOrnaments(ids) {
  const drawn = findOrnaments()
    .filter(({ style }) => Number(style.opacity) > 0.2 && style.visibility === "visible" && style.display !== "none")
    .filter(({ owner, style }) => !style.clipPath.startsWith("inset") && owner.checkVisibility({ opacityProperty: true }))
    .map((ornament) => ({ ...ornament, edges: ornamentEdges(ornament.owner, ornament.style) }))
    .filter(({ edges: [left, top, right, bottom] }) => Math.min(right - left, bottom - top) >= SMALLEST_ORNAMENT);
  return ids.filter((id) =>
    drawn.some((ornament) => {
      const [text, ink] = [elementOf(id), inkOf(elementOf(id))];
      const [left, top, right, bottom] = meet(ornament.edges, edgesOf(ink));
      const shared = Math.max(right - left, 0) * Math.max(bottom - top, 0);
      return shared > COVERED_SHARE * ink.width * ink.height && !isPartOf(text, ornament) && liesOver(ornament, text);
    }),
  );
}
