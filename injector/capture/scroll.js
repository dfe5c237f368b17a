// What scrolling does to a page: what moves, what stays on the screen, and what is out of sight. See measure/tour.py.

/**
 * The inner scroller that stands for the page, as in an app. Its content is measured as if it were all laid open.
 * @type {Element | null}
 */
let unrolled = null;
const ALWAYS = [0, -1];
/** @type {string | null | undefined} The `arrangement` before the page was first scrolled. Null from then on. */
let unscrolled;

/**
 * The scroll offsets between which an element stays where it is on the screen, or null if it moves with the page.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {DOMRect} rect
 * @param {Surroundings} around
 * @param {number[] | null} inherited
 * @returns {number[] | null}
 */
function heldBetween(element, style, rect, around, inherited) {
  if (style.position === "fixed" && !(element instanceof HTMLElement && element.offsetParent)) return ALWAYS;
  if (unrolled && element === document.documentElement) return ALWAYS;
  if (unrolled && outerOf(element) === unrolled) inherited = null;
  if (inherited || style.position !== "sticky") return inherited;
  // It sticks within the nearest box that can scroll, which may not be the one that visitors scroll.
  for (let clipper = around.clipper; clipper && clipper.id >= 0; clipper = clipper.outer) {
    if (elementOf(clipper.id) === unrolled) break;
    if (getComputedStyle(elementOf(clipper.id)).overflowY !== "clip") return null;
  }
  const [, top, , bottom] = unrolled ? edgesOf(unrolled.getBoundingClientRect()) : [0, 0, 0, innerHeight];
  const parent = outerOf(element);
  const end = parent === unrolled ? top + parent.scrollHeight : (parent?.getBoundingClientRect().bottom ?? 0);
  const room = Math.max(end - rect.bottom, 0);
  if (style.top !== "auto") {
    const start = Math.max(rect.top - top - parseFloat(style.top), 0);
    return [start, start + room].map(tenths);
  }
  return rect.bottom >= bottom - parseFloat(style.bottom) - 1 && rect.top < bottom ? [0, tenths(room)] : null;
}

/**
 * Where the path lies, once every scroller but the main one has been turned to show its part of it.
 * @param {number[]} ids
 * @param {number} main The surface that visitors scroll.
 */
function locate(ids, main) {
  const scrolled = surfaces[main].element;
  const elements = ids.map(elementOf).map((element) => {
    const line = lineOf(element);
    const others = surfaces.filter((each, i) => i !== main && line.includes(each.element, 1)).reverse();
    const tucked = others.reduce((sum, each) => sum + bringOut(element, each.element), 0);
    const pinned = line.some((outer) => /fixed|sticky/.test(getComputedStyle(outer).position));
    return { element, tucked, pinned: (pinned && !main) || (main > 0 && !line.includes(scrolled, 1)) };
  });
  const isBottomBar = (/** @type {Element} */ element) => {
    const { position, bottom } = getComputedStyle(element);
    return position === "sticky" && bottom !== "auto";
  };
  if (unscrolled !== null && document.scripts.length) unscrolled = arrangement(ids);
  const bar = document.elementsFromPoint(innerWidth / 2, innerHeight - 30).flatMap(lineOf);
  return {
    moved: elements.some(({ tucked }) => tucked > 0),
    covered: [...bar, ...ids.map(elementOf).flatMap(lineOf)].some(isBottomBar),
    elements: elements.map(({ element, ...rest }) => ({ ...rest, bottom: element.getBoundingClientRect().bottom })),
  };
}

/**
 * Whether the first scroll down and back has moved something that `locate` saw.
 * @param {number[]} ids
 */
function shiftedByScrolling(ids) {
  const shifted = Boolean(unscrolled) && unscrolled !== arrangement(ids);
  unscrolled = null;
  return shifted;
}

/**
 * The boxes of these elements, and of those at a grid of points on the screen.
 * @param {number[]} ids
 */
function arrangement(ids) {
  const shares = [0.03, 0.1, 0.3, 0.5, 0.7, 0.9];
  const met = shares.flatMap((y) => shares.map((x) => document.elementFromPoint(x * innerWidth, y * innerHeight)));
  const boxes = [...ids.map(elementOf), ...met].map((element) => element?.getBoundingClientRect());
  return boxes.map((box) => box && [box.x, box.y, box.width, Math.min(box.height, innerHeight)].map(Math.round)).join();
}

/**
 * Whether a surface has words or pictures below so many pixel rows.
 * @param {number} index
 * @param {number} rows
 */
function goesOnBelow(index, rows) {
  return holdsContentBelow(index ? surfaces[index].element : document.body, cornerOf(surfaces[index])[1] + rows);
}

/**
 * Scroll a box just enough to show an element in it.
 * @param {Element} element
 * @param {Element} scroller
 * @returns {number} By how many of its own lengths.
 */
function bringOut(element, scroller) {
  const [own, window] = [edgesOf(element.getBoundingClientRect()), clientEdges(scroller)];
  const [left, top] = [0, 1].map((axis) => {
    const past = Math.min(own[axis + 2] - window[axis + 2], own[axis] - window[axis]);
    return past > 0.1 * (own[axis + 2] - own[axis]) ? Math.ceil(past) : 0;
  });
  scroller.scrollBy({ left, top, behavior: "instant" });
  return left / (window[2] - window[0]) + top / (window[3] - window[1]);
}

/**
 * On a phone, content that is too wide stretches `innerWidth` beyond what shows. Forbid zooming, which undoes that
 * at the next change of size.
 * @returns {boolean} Whether that changed anything.
 */
function keepZoom() {
  const tag = [...document.querySelectorAll("meta[name=viewport i]")].at(-1);
  if (!tag || !visualViewport || visualViewport.height >= innerHeight - 1 || stopped.has(tag)) return false;
  const content = tag.getAttribute("content") ?? "";
  stopped.set(tag, () => tag.setAttribute("content", content));
  tag.setAttribute("content", `${content}, minimum-scale=${visualViewport.scale}, maximum-scale=${visualViewport.scale}`);
  return true;
}
