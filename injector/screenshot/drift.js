// A header that shrinks or becomes fixed on scrolling pulls the rest of the page after it. Boxes are measured at the
// top of the page, so each screenful must be photographed as if nothing had drifted.

/** @typedef {{block: HTMLElement, row: number, height: number}} Landmark With its surface's height, both unscrolled. */

/**
 * Where layout puts an element, whatever is scrolled or transformed.
 * @param {Element | null} element
 * @returns {number}
 */
function rowOf(element) {
  return element instanceof HTMLElement ? element.offsetTop + rowOf(element.offsetParent) : 0;
}

/**
 * How much of a scroller's content comes before a block. NaN unless the block has a place in its flow.
 * @param {HTMLElement} block
 * @param {Element} scroller
 */
function rowInFlow(block, scroller) {
  if (!block.offsetParent || !scroller.contains(block)) return NaN;
  const styles = lineOf(block).flatMap((each) => (each.contains(scroller) ? [] : [getComputedStyle(each)]));
  const offsets = styles.map(({ position, top }) => (position === "static" ? 0 : position === "relative" ? parseFloat(top) || 0 : NaN));
  return Math.round(offsets.reduce((row, offset) => row - offset, rowOf(block) - rowOf(scroller)));
}

/**
 * The first block in the middle of a surface, below its first screenful.
 * @param {Element} scroller
 * @returns {Landmark | undefined}
 */
function findLandmark(scroller) {
  const [left, , right, fold] = clientEdges(scroller);
  for (const block of everything().elements) {
    const box = block.getBoundingClientRect();
    const isCentral = box.left < (left + right) / 2 && box.right > (left + right) / 2;
    const row = box.top >= fold && isCentral && block instanceof HTMLElement ? rowInFlow(block, scroller) : NaN;
    if (row > 0) return { block: /** @type {HTMLElement} */ (block), row, height: scroller.scrollHeight };
  }
  return undefined;
}

/**
 * How far down a surface's content has moved since it left its top. All of it moves only if its height changes.
 * @param {Surface} surface
 */
function driftOf(surface) {
  const { element, landmark } = surface;
  if (!landmark || isAtTop(surface) || element.scrollHeight === landmark.height) return 0;
  return rowInFlow(landmark.block, element) - landmark.row || 0;
}

/** @param {Surface} surface */
function isAtTop({ element, home }) {
  return element.scrollTop === home[1];
}
