// Turns a walk of the page into the plain data of page/capture.py.

const MAX_ELEMENTS = 100_000;
const MAX_HEIGHT = 500_000;
/** How far from the screen a capture of part of the page reaches, in pixels. */
const FARTHEST = 20_000;

/**
 * Captures by name, so that trials can measure their shapes again.
 * @type {Map<string, Walk>}
 */
const captures = new Map();

/**
 * @param {object} request
 * @param {string} request.name
 * @param {number[]} request.path Elements that must each come out as a component.
 * @param {string[] | null} request.near Keep to the screen and what these selectors match; null is the whole page.
 * @param {boolean} request.detail Add the words and styles of what is on the screen.
 * @param {number} request.depth How far below the screen both the capture and the detail reach at least.
 * @param {number | null} request.surface What visitors scroll, if that is not as in the last capture.
 */
function capture({ name, path, near, detail, depth, surface }) {
  if (detail) refuseHugePage();
  if (surface !== null) unrolled = surface ? surfaces[surface].element : null;
  let [top, bottom] = near ? [0, innerHeight] : [-Infinity, Infinity];
  for (const element of [...path.map(elementOf), ...(near ?? []).flatMap(matches)]) {
    if (bottom > FARTHEST) break;
    const rect = element.getBoundingClientRect();
    [top, bottom] = [Math.min(top, rect.top), Math.max(bottom, rect.bottom)];
  }
  if (near) [top, bottom] = [Math.max(top, -FARTHEST), Math.min(bottom, FARTHEST)];
  const walk = walkPage(top - innerHeight / 2, Math.max(bottom, innerHeight + depth) + innerHeight / 2);
  const { nodes } = walk;
  const apertures = new Map();
  /** @type {Set<Shape>} */
  const uncovered = new Set();
  const rows = new Map(walk.shapes.map((shape) => [shape, measureShape(shape, nodes, apertures)]));
  const isSeen = (/** @type {Shape} */ shape) => {
    const row = rows.get(shape) ?? measureShape(shape, nodes, apertures);
    if (shape.kind === "frame") return row[2] > row[0] && !shape.blank;
    if (row[2] === row[0]) return !row[6]; // scrolled out of sight, not cut off for good
    const sideways = row[2] <= 0 || row[0] >= innerWidth;
    const tiny = row[2] - row[0] < 2 || row[3] - row[1] < 2;
    // What a fixed bar covers on the first screen comes out from under it.
    const passes = depth > 0 && !nodes[shape.node].held && row[1] > 0.75 * innerHeight;
    const covered = detail && onScreen(row) && coverOf(elementOf(nodes[shape.node].id), row);
    if (covered && passes) uncovered.add(shape);
    return !sideways && !tiny && (!covered || passes) && (outset.asInFormat2 || !isTuckedAway(nodes, shape.node, row));
  };
  walk.shapes = walk.shapes.filter(isSeen);

  const natural = walk.shapes.length;
  const chosen = path.map((id) => {
    const element = elementOf(id);
    const at = nodes.findIndex((node) => elementOf(node.id) === element);
    if (at < 0) return -1;
    const shape = componentFor(walk, at);
    if (walk.shapes.includes(shape)) return walk.shapes.indexOf(shape);
    return isSeen(shape) ? walk.shapes.push(shape) - 1 : -1;
  });
  captures.set(name, walk);
  const shapes = walk.shapes.map((shape, i) => {
    const row = rows.get(shape) ?? measureShape(shape, nodes, apertures);
    rows.set(shape, row);
    const { kind, node, boxed } = shape;
    const members = (shape.members ?? []).map((member) => member.node);
    const shows = row[2] > row[0] && row[3] > 0 && row[1] < innerHeight + depth;
    const next = i < natural ? walk.shapes.slice(i + 1, Math.min(i + 3, natural)) : walk.shapes;
    const looks = detail && kind !== "frame" && shows ? looksOf(shape, nodes, next) : {};
    const picture = Math.max(row[2] - row[0], row[3] - row[1]) > ICON_SIZE ? "image" : "icon";
    return {
      kind: shape.marks.length && !shape.texts.length && !boxed ? picture : kind,
      node,
      boxed,
      members,
      extra: i >= natural,
      covered: uncovered.has(shape),
      address: (detail || name) && nodes[node].control >= 0 ? destinationOf(elementOf(nodes[node].id)) : "",
      ...looks,
    };
  });
  const layout = [...measure([], nodes), ...walk.shapes.flatMap((shape) => (rows.get(shape) ?? []).map(tenths))];
  watched = { nodes, shapes: walk.shapes, layout, drift: null, version: pageVersion() };
  const mirrored = getComputedStyle(document.body).direction === "rtl";
  return { size: [innerWidth, innerHeight], mirrored, nodes: nodes.map(Object.values), shapes, path: chosen, layout };
}

function refuseHugePage() {
  const count = document.getElementsByTagName("*").length;
  const height = document.documentElement.scrollHeight;
  const spell = (/** @type {number} */ value) => value.toLocaleString("en");
  if (!document.body) throw new Error("it is not an HTML page");
  if (count > MAX_ELEMENTS) throw new Error(`it has ${spell(count)} elements, and the limit is ${spell(MAX_ELEMENTS)}`);
  if (height > MAX_HEIGHT) throw new Error(`it is ${spell(height)} px tall, and the limit is ${spell(MAX_HEIGHT)}`);
}

/** @param {number[]} edges */
function onScreen([left, top, right, bottom]) {
  return right > left && right > 0 && bottom > 0 && left < innerWidth && top < innerHeight;
}

/**
 * @param {Shape} shape
 * @param {PageNode[]} nodes
 * @param {Shape[]} shapes Any that lie inside it are among these.
 */
function looksOf(shape, nodes, shapes) {
  const node = nodes[shape.node];
  const element = elementOf(node.id);
  const writers = shape.texts.map(elementOf);
  const style = getComputedStyle(writers.find((writer) => writer === element) ?? writers[0] ?? element);
  const [r, g, b, alpha] = rgba(style.webkitTextFillColor);
  const ownWords = () => writers.flatMap((writer) => [...drawnChildren(writer)].filter(isInk).map((text) => text.data));
  const holdsBlocks = writers.length > 0 && shapes.some((other) => other.node > shape.node && other.node < node.end);
  const words = holdsBlocks || !wordsOf(element) ? ownWords().join(" ").replace(/\s+/g, " ").trim().slice(0, 120) : "";
  return {
    text: element instanceof HTMLElement && element.isContentEditable ? "" : words.toWellFormed() || wordsOf(element),
    weight: Number(style.fontWeight),
    ink:
      alpha && (writers.length || shape.textWidth)
        ? over([r, g, b, alpha * node.opacity], node.ground).slice(0, 3)
        : null,
  };
}

