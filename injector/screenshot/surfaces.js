// A surface is the page, or an inner scroller: something to photograph a screenful at a time. This finds them, brings
// each part into view, and lists the components that show there. See browser/screenshots.py.

/**
 * @typedef {object} Surface
 * @property {Element} element
 * @property {[number, number]} home Its scroll position at its top left, which is negative if it runs backwards.
 * @property {[number, number]} origin Where its content starts on the page, with everything scrolled home.
 * @property {Landmark} [landmark]
 */

/** @type {Surface[]} */
let surfaces = [];
/** @type {Map<Element, [number, number]>} */
const scrollersWere = new Map();
/** What the camera was asked for, and how many elements the page had then. */
const outset = { whole: false, steady: false, asInFormat2: false, elements: 0 };
/** @type {Set<number>} */
const deferred = new Set();
/** @type {Map<string, {id: number, component: object}>} */
const noted = new Map();
/** @type {LongLists} */
const longLists = new Map();
/** @type {{of: object | null, fixed: Element[], sticky: Set<Element>}} */
let pins = { of: null, fixed: [], sticky: new Set() };

/** @param {Element} element */
function outerOf(element) {
  return (
    element.assignedSlot ?? element.parentElement ?? /** @type {ShadowRoot} */ (element.getRootNode()).host ?? null
  );
}

/**
 * The element and its ancestors, nearest first.
 * @param {Element} element
 */
function lineOf(element) {
  const line = [];
  for (let outer = /** @type {Element | null} */ (element); outer; outer = outerOf(outer)) line.push(outer);
  return line;
}

/** @type {(element: Element, left: number, top: number) => void} */
const jump = (element, left, top) => element.scrollTo({ left, top, behavior: "instant" });

/** The element whose `overflow` is that of the window. */
function overflowRoot() {
  return getComputedStyle(document.documentElement).overflow === "visible" ? document.body : document.documentElement;
}

/**
 * The size of what a visitor can scroll to.
 * @param {Element} element
 */
function extentOf(element) {
  const isPage = element === surfaces[0].element;
  const { overflowX, overflowY } = getComputedStyle(isPage ? overflowRoot() : element);
  const scrolls = isPage ? /auto|scroll|visible/ : /auto|scroll/;
  const [width, height] = isPage ? [innerWidth, innerHeight] : [element.clientWidth, element.clientHeight];
  return [
    scrolls.test(overflowX) ? Math.max(width, element.scrollWidth) : width,
    scrolls.test(overflowY) ? Math.max(height, element.scrollHeight) : height,
  ];
}

/** @param {Element} element */
function isScroller(element) {
  if (!/auto|scroll/.test(getComputedStyle(element).overflow)) return false;
  if (element === document.documentElement || element === surfaces[0].element || element === overflowRoot())
    return false;
  const { clientWidth, clientHeight } = element;
  if (clientWidth < 16 || clientHeight < 16) return false;
  if (element.scrollHeight <= clientHeight + 2 && element.scrollWidth <= clientWidth + 2) return false;
  const [width, height] = extentOf(element);
  return (width > clientWidth + 2 || height > clientHeight + 2) && isVisible(element);
}

/** Sections with `content-visibility: auto` have a guessed height until they are near the screen. */
function drawDeferred() {
  for (const element of everything().elements)
    if (getComputedStyle(element).contentVisibility === "auto") deferred.add(idOf(element));
  if (deferred.size) override("deferred", [[[...deferred], { "content-visibility": "visible", contain: "content" }]]);
}

/**
 * Whether a surface grows only as its own pictures arrive, which must end, and not by gaining elements as a feed does.
 * @param {number} index
 */
function unfolding(index) {
  const { element } = surfaces[index];
  const bottom = clientEdges(element)[3];
  const below = (/** @type {Element} */ image) => image.getBoundingClientRect().bottom > bottom;
  return everything().elements.length <= outset.elements + 10 && [...element.querySelectorAll("img")].some(below);
}

/** Whether scrolling could load or change anything: through a script, or what the browser itself puts off. */
function heedsScrolling() {
  const { roots, elements } = everything();
  const putOff = "script, iframe, frame, object, embed, video, marquee, [loading]";
  const handles = (/** @type {Element} */ element) => element.getAttributeNames().some((name) => name.startsWith("on"));
  return (
    deferred.size > 0 ||
    !outset.whole ||
    roots.length > 1 ||
    document.getAnimations().length > 0 ||
    Boolean(document.querySelector(putOff)) ||
    elements.some(handles)
  );
}

/** Find the surfaces, the page first, and scroll each home. */
function findSurfaces() {
  if (outset.whole) drawDeferred();
  surfaces = [{ element: document.scrollingElement ?? document.documentElement, home: [0, 0], origin: [0, 0] }];
  for (const element of everything().elements.filter(isScroller))
    surfaces.push({ element, home: [0, 0], origin: [0, 0] });
  for (const surface of surfaces) {
    const { element } = surface;
    if (!scrollersWere.has(element)) scrollersWere.set(element, [element.scrollLeft, element.scrollTop]);
    const [width, height] = extentOf(element);
    jump(element, width > element.clientWidth ? -1e8 : 0, height > element.clientHeight ? -1e8 : 0);
    surface.home = [element.scrollLeft, element.scrollTop];
  }
  noted.clear();
  longLists.clear();
  return surfaces.map((surface) => {
    const { element } = surface;
    surface.origin = cornerOf(surface);
    const window = clientEdges(element).map(Math.round);
    return { address: addressOf(element), origin: surface.origin, window, size: extentOf(element) };
  });
}

function returnScrollers() {
  scrollHome();
  for (const [element, place] of scrollersWere) jump(element, ...place);
  scrollersWere.clear();
  deferred.clear();
  pins = { of: null, fixed: [], sticky: new Set() };
}

/**
 * @param {Element} element
 * @returns {Edges} Inside its borders, on the screen.
 */
function clientEdges(element) {
  if (element === surfaces[0].element) return [0, 0, innerWidth, innerHeight];
  const { x, y } = element.getBoundingClientRect();
  const [left, top] = [x + element.clientLeft, y + element.clientTop];
  return [left, top, left + element.clientWidth, top + element.clientHeight];
}

/**
 * @param {Surface} surface
 * @returns {[number, number]} Where the top left of its content is on the screen now.
 */
function cornerOf(surface) {
  const { element, home } = surface;
  const [left, top] = clientEdges(element);
  return [Math.round(left - element.scrollLeft + home[0]), Math.round(top - element.scrollTop + home[1]) + driftOf(surface)];
}

/**
 * The part of some edges within an element that its scrollers, and the screen, let show.
 * @param {Element} element
 * @param {Edges} edges
 */
function exposed(element, edges) {
  const line = lineOf(element);
  const fixed = line.findIndex((outer) => getComputedStyle(outer).position === "fixed");
  const holders = fixed < 0 ? line : line.slice(0, fixed + 1);
  return surfaces
    .filter((each, i) => !i || holders.includes(each.element))
    .map((each) => clientEdges(each.element))
    .reduce(meet, edges);
}

/**
 * Scroll so that a point of a surface is as near the top left as it can be.
 * @param {number} index
 * @param {number} x
 * @param {number} y
 */
function scrollSurface(index, x, y) {
  const surface = surfaces[index];
  const { element, home } = surface;
  if (outset.steady && y && isAtTop(surface)) {
    restoreHeaders();
    surface.landmark = findLandmark(element);
    watchHeaders(surface);
    jump(element, home[0] + x, home[1] + y); // a header that has its scrolled state back has made the content drift
  }
  jump(element, home[0] + x, home[1] + y + (y && driftOf(surface)));
  const line = lineOf(element).slice(1);
  for (const outer of index ? surfaces.filter((each, i) => !i || line.includes(each.element)).reverse() : []) {
    const [corner, edges] = [cornerOf(surfaces[index]), clientEdges(outer.element)];
    const left = extentOf(outer.element)[0] > outer.element.clientWidth ? corner[0] + x - edges[0] : 0;
    outer.element.scrollBy({ left: Math.floor(left), top: Math.floor(corner[1] + y - edges[1]), behavior: "instant" });
  }
  return windowOf(index);
}

/**
 * What shows of a surface: its edges on the screen, where its content starts, and its size now.
 * @param {number} index
 */
function windowOf(index) {
  const { element } = surfaces[index];
  const edges = exposed(element, clientEdges(element)).map(Math.round);
  const [width, height] = extentOf(element);
  return { edges, corner: cornerOf(surfaces[index]), size: [width, height - driftOf(surfaces[index])] };
}

/** The fixed and the sticky elements. */
function findPins() {
  if (pins.of !== everything()) {
    pins = { of: everything(), fixed: [], sticky: pins.sticky };
    for (const element of everything().elements) {
      const { position } = getComputedStyle(element);
      if (position === "fixed") pins.fixed.push(element);
      if (position === "sticky") pins.sticky.add(element);
    }
  }
  return pins;
}

/** @param {Element} element A fixed one. */
function liesBehindPage(element) {
  const fills = element.clientWidth * element.clientHeight > 0.9 * innerWidth * innerHeight;
  return fills && !(Number(getComputedStyle(element).zIndex) > 0);
}

/**
 * Put sticky elements in their own place, and show fixed ones on the first screen only, so that none covers anything twice.
 * @param {number} index
 * @param {boolean} first
 */
function unpin(index, first) {
  const { fixed, sticky } = findPins();
  const line = lineOf(surfaces[index].element);
  const hidden = first && !index ? [] : fixed.filter((element) => !line.includes(element) && !liesBehindPage(element));
  const inPlace = { position: "relative", top: "auto", right: "auto", bottom: "auto", left: "auto" };
  override("sticky", [[[...sticky].map((element) => idOf(element)), inPlace]]);
  override("fixed", [[hidden.map((element) => idOf(element)), { opacity: "0" }]]);
  return windowOf(index);
}

/**
 * The shapes of a walk, with each icon in a button or a line of text by itself, so that a change to it can be named.
 * @param {Walk} walk
 * @returns {Shape[]}
 */
function withIconsApart({ nodes, shapes }) {
  const nodeOf = new Map(nodes.map((node, at) => [node.id, at]));
  return shapes.flatMap((shape) => [
    ...(shape.boxed || shape.texts.length ? [{ ...shape, marks: [] }] : []),
    ...shape.marks.map((id) => ({ ...shape, kind: "icon", node: nodeOf.get(id) ?? 0, boxed: true, texts: [], marks: [] })),
  ]);
}

/**
 * Note the components of a surface that show now and have not shown before.
 * @param {number} index
 * @param {boolean} first Look everywhere, since a fixed element may belong to a part of the page that is far away.
 */
function noteComponents(index, first) {
  const surface = surfaces[index];
  const [shown, corner] = [exposed(surface.element, clientEdges(surface.element)), cornerOf(surface)];
  const [dx, dy] = [surface.origin[0] - corner[0], surface.origin[1] - corner[1]];
  const walk = first && !index ? walkPage(-Infinity, Infinity) : walkPage(shown[1] - 200, shown[3] + 200, longLists);
  const { nodes } = walk;
  const places = new Map(surfaces.map(({ element }, i) => [idOf(element), i]));
  /** @type {Map<Clipper, Aperture>} */
  const apertures = new Map();
  for (const shape of withIconsApart(walk)) {
    const node = nodes[shape.node];
    const key = `${node.id} ${shape.kind === "frame"}`;
    let { clipper } = shape;
    while (clipper && !places.has(clipper.id)) clipper = clipper.outer;
    if (noted.has(key) || ((clipper && places.get(clipper.id)) ?? 0) !== index) continue;
    if (clipper) apertures.set(clipper, { shows: EVERYWHERE, keeps: EVERYWHERE });
    const [left, top, right, bottom] = measureShape(shape, nodes, apertures);
    if (right - left < 1 || right <= shown[0] || left >= shown[2] || bottom <= shown[1] || top >= shown[3]) continue;
    const box = [left + dx, top + dy, right - left, bottom - top].map(tenths);
    noted.set(key, { id: node.id, component: { ...describeShape(shape, elementOf(node.id)), surface: index, box } });
  }
}

/** All that `noteComponents` has noted, in the order of the document. */
function notedComponents() {
  const order = new Map(everything().elements.map((element, place) => [element, place]));
  const place = (/** @type {{id: number}} */ { id }) => order.get(elementOf(id)) ?? order.size;
  return [...noted.values()].sort((a, b) => place(a) - place(b));
}

/** The frames that show, with their place on the page. Everything must be scrolled home. */
function listFrames() {
  return everything().elements.flatMap((element) => {
    const isFrame = element instanceof HTMLIFrameElement && element.clientWidth >= 16 && element.clientHeight >= 16;
    if (!isFrame || !isVisible(element)) return [];
    const origin = clientEdges(element).slice(0, 2).map(Math.round);
    return [{ element: idOf(element), address: addressOf(element), origin, open: Boolean(element.contentDocument?.body) }];
  });
}

/**
 * Count a frame among the surfaces until they are found anew, so that any point of it can be scrolled to.
 * @param {number} id
 */
function enterFrame(id) {
  const element = elementOf(id);
  const at = surfaces.findIndex((surface) => surface.element === element);
  return at >= 0 ? at : surfaces.push({ element, home: [0, 0], origin: [0, 0] }) - 1;
}
