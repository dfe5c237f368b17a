// A header that shrinks or becomes fixed on scrolling pulls the rest of the page after it. A prediction measures its
// boxes at the top of the page, so each screenful must be photographed as if nothing had drifted.

/** @type {{index: number, landmark: HTMLElement, row: number, by: number} | null} */
let contentDrift = null;

/**
 * Where layout puts an element, whatever is scrolled or transformed.
 * @param {Element | null} element
 * @returns {number}
 */
function rowOf(element) {
  return element instanceof HTMLElement ? element.offsetTop + rowOf(element.offsetParent) : 0;
}

/**
 * Take the first block below a surface's first screenful as the landmark, until `forgetDrift`.
 * @param {number} index
 */
function watchDrift(index) {
  const { element } = surfaces[index];
  const fold = clientEdges(element)[3];
  const flows = (/** @type {Element} */ outer) => !/fixed|sticky/.test(getComputedStyle(outer).position);
  const isBelow = (/** @type {Element} */ each) =>
    each.getBoundingClientRect().top >= fold &&
    getComputedStyle(each).position !== "absolute" &&
    element.contains(each) &&
    lineOf(each).every((outer) => outer.contains(element) || flows(outer));
  const landmark = everything().elements.find((each) => each instanceof HTMLElement && isBelow(each));
  contentDrift = landmark instanceof HTMLElement ? { index, landmark, row: rowOf(landmark), by: 0 } : null;
}

function forgetDrift() {
  contentDrift = null;
}

/**
 * How far down a surface's content had drifted at the last `followDrift`.
 * @param {number} index
 */
function driftOf(index) {
  return contentDrift?.index === index ? contentDrift.by : 0;
}

/**
 * Scroll after the content, so that the screen shows the part that was asked for.
 * @param {number} index
 */
function followDrift(index) {
  if (contentDrift?.index !== index || !contentDrift.landmark.offsetParent) return;
  const { element, home } = surfaces[index];
  const atTop = element.scrollTop === home[1];
  const by = atTop ? 0 : rowOf(contentDrift.landmark) - contentDrift.row;
  if (!atTop) element.scrollBy({ top: by - contentDrift.by, behavior: "instant" });
  contentDrift.by = by;
}
