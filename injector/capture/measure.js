// Reads the real layout of shapes: one row of numbers each, in the order of page/layout.py.

/** @typedef {[number, number, number, number]} Edges Left, top, right, bottom. */
/** @typedef {{shows: Edges, keeps: Edges}} Aperture What a clipper shows now, and what it can be scrolled to show. */

const ROW = 9;
/** What a button keeps on each side of its label, in pixels. */
const LABEL_ROOM = 8;
/** @type {Edges} */
const EVERYWHERE = [-Infinity, -Infinity, Infinity, Infinity];
const textRange = new Range();

/** @param {number} value */
function tenths(value) {
  return Math.round(value * 10) / 10;
}

/** @param {Text} text */
function textRects(text) {
  textRange.selectNodeContents(text);
  return textRange.getClientRects();
}

/** @type {(a: Edges, b: Edges) => Edges} */
const meet = (a, b) => [Math.max(a[0], b[0]), Math.max(a[1], b[1]), Math.min(a[2], b[2]), Math.min(a[3], b[3])];

/** @type {(a: Edges | null, b: Edges) => Edges} */
const join = (a, b) =>
  a ? [Math.min(a[0], b[0]), Math.min(a[1], b[1]), Math.max(a[2], b[2]), Math.max(a[3], b[3])] : b;

/** @type {(rect: DOMRect) => Edges} */
const edgesOf = (rect) => [rect.left, rect.top, rect.right, rect.bottom];

/** @type {(inner: Edges, outer: Edges) => number} */
const overhang = (inner, outer) =>
  Math.max(0, outer[0] - inner[0], outer[1] - inner[1], inner[2] - outer[2], inner[3] - outer[3]);

/**
 * @param {Clipper | null} clipper
 * @param {Map<Clipper, Aperture>} known
 * @returns {Aperture}
 */
function apertureOf(clipper, known) {
  if (!clipper) return { shows: EVERYWHERE, keeps: EVERYWHERE };
  if (clipper.id < 0) return { shows: EVERYWHERE, keeps: [-Infinity, 0, Infinity, innerHeight] };
  let aperture = known.get(clipper);
  if (!aperture) {
    const outer = apertureOf(clipper.outer, known);
    const rect = edgesOf(elementOf(clipper.id).getBoundingClientRect());
    const own = /** @type {Edges} */ (rect.map((edge, i) => ((i % 2 ? clipper.y : clipper.x) ? edge : EVERYWHERE[i])));
    const keeps = meet(outer.keeps, own);
    if (clipper.scrolls) [keeps[1], keeps[3]] = [-Infinity, Infinity];
    known.set(clipper, (aperture = { shows: meet(outer.shows, own), keeps }));
  }
  return aperture;
}

/**
 * The box around a shape's text and icons, its largest font, its lines, and the width of the last line. Where text wraps
 * before a `<br>`, that line is a last one too, and the shortest counts.
 * @param {Shape} shape
 */
function contentOf(shape) {
  /** @type {Edges | null} */
  let edges = null;
  let font = 0;
  const rects = [];
  /** @type {DOMRect[]} */
  const breaks = [];
  for (const id of shape.texts) {
    const element = elementOf(id);
    font = Math.max(font, fontSize(element));
    for (const child of drawnChildren(element)) {
      if (isInk(child)) rects.push(...textRects(child));
      else if (child instanceof HTMLBRElement) breaks.push(...child.getClientRects());
    }
  }
  let [lines, tail, floor, stranded, wasBroken] = [0, 0, -Infinity, Infinity, true];
  for (const rect of rects.sort((a, b) => a.top - b.top)) {
    if (rect.width < 0.5) continue;
    edges = join(edges, edgesOf(rect));
    if (rect.top + rect.height * 0.6 > floor) {
      const isBroken = !lines || breaks.some((each) => Math.abs(each.bottom - floor) < each.height / 3);
      if (isBroken && !wasBroken) stranded = Math.min(stranded, tail);
      [lines, tail, floor, wasBroken] = [lines + 1, 0, rect.bottom, isBroken];
    }
    tail += rect.width;
  }
  let icon = Infinity;
  for (const id of shape.marks) {
    const rect = elementOf(id).getBoundingClientRect();
    icon = Math.min(icon, rect.width, rect.height);
    if (rect.width) edges = join(edges, edgesOf(rect));
  }
  return { edges, font, lines, tail: Math.min(tail, stranded), icon };
}

/** @param {Element} element */
function fontSize(element) {
  return parseFloat(getComputedStyle(element).fontSize) * (element.currentCSSZoom ?? 1) || 0;
}

/**
 * @param {Shape} shape
 * @param {PageNode[]} nodes
 * @param {Map<Clipper, Aperture>} apertures
 * @returns {number[]} Left, top, right, bottom, font size, lines, pixels cut off, width of the last line, least extent.
 */
function measureShape(shape, nodes, apertures) {
  const element = elementOf(nodes[shape.node].id);
  const content = contentOf(shape);
  let { edges, font } = content;
  let spill = 0;
  if (shape.boxed) {
    const box = edgesOf(element.getBoundingClientRect());
    const room = shape.kind === "button" && font ? LABEL_ROOM : 0;
    if (edges) spill = overhang(edges, [box[0] + room, box[1], box[2] - room, box[3]]);
    edges = box;
  } else if (shape.members) {
    for (const member of shape.members) {
      const row = /** @type {Edges} */ (measureShape(member, nodes, apertures).slice(0, 4));
      if (row[2] > row[0]) edges = join(edges, row);
    }
  }
  if (!edges) return Array(ROW).fill(0);
  if (shape.textWidth) {
    const style = getComputedStyle(element);
    const width = element.clientWidth - parseFloat(style.paddingLeft) - parseFloat(style.paddingRight);
    const height = element.clientHeight - parseFloat(style.paddingTop) - parseFloat(style.paddingBottom);
    const size = parseFloat(style.fontSize);
    spill = Math.max(0, shape.textWidth * size - width, size - height);
    font = fontSize(element);
  }
  const { shows, keeps } = apertureOf(shape.clipper, apertures);
  const seen = meet(edges, shows);
  const box = seen[2] - seen[0] >= 1 && seen[3] - seen[1] >= 1 ? seen : [0, 0, 0, 0];
  const extent = Math.min(content.icon, edges[2] - edges[0], edges[3] - edges[1]);
  const style = shape.kind === "image" && getComputedStyle(element);
  const fit = style ? ["cover", "contain"].findIndex((each) => [style.objectFit, style.backgroundSize].includes(each)) : -1;
  return [...box, font, content.lines, spill + overhang(edges, keeps), fit < 0 ? content.tail : -1 - fit, extent];
}

/**
 * How far the page scrolls sideways, then a row per shape.
 * @param {Shape[]} shapes
 * @param {PageNode[]} nodes
 * @returns {number[]}
 */
function measure(shapes, nodes) {
  const root = document.scrollingElement ?? document.documentElement;
  const values = [root.scrollWidth - root.clientWidth];
  const apertures = new Map();
  for (const shape of shapes) for (const value of measureShape(shape, nodes, apertures)) values.push(tenths(value));
  return values;
}
