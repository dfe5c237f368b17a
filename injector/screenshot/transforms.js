// Smooth-scrolling libraries hold the page in a box as large as the screen, and move it by a transform. This finds what
// moves when a visitor scrolls, and lays it out as an ordinary page.

/**
 * What a script might move, with its transform before the page was nudged.
 * @type {Map<Element, string>}
 */
const resting = new Map();
/** @type {Element[]} */
let carried = [];

/** @param {Element} element */
function transformOf(element) {
  const { style } = /** @type {Styled} */ (element);
  const { transform, translate } = getComputedStyle(element);
  return [transform, translate, style.transform, style.translate].join();
}

/** The blocks that hold most of the page's words, and that the browser's own scrolling does not bring into view. */
function heldContent() {
  const isLocked = !pageScrolls();
  if (!isLocked && !findPins().fixed.length) return [];
  const words = document.body.innerText.length;
  return everything().elements.filter((element) => {
    if (!(element instanceof HTMLElement) || element.scrollHeight < 1.2 * innerHeight) return false;
    const line = lineOf(element);
    const isHeld = isLocked || line.some((outer) => findPins().fixed.includes(outer));
    return isHeld && !line.some(isScroller) && element.innerText.length > words / 2;
  });
}

/**
 * Scroll down with the wheel, or back up again.
 * @param {number} by
 * @returns {boolean} Whether there is any such content.
 */
function nudge(by) {
  if (by > 0) {
    resting.clear();
    for (const block of heldContent()) for (const each of [block, ...block.children]) resting.set(each, transformOf(each));
  } else {
    const moved = [...resting].flatMap(([element, was]) => (transformOf(element) === was ? [] : [element]));
    carried = moved.filter((element) => element.clientWidth >= innerWidth / 2 && !moved.some((outer) => outer !== element && outer.contains(element)));
  }
  if (!resting.size) return false;
  const [clientX, clientY] = [innerWidth / 2, innerHeight / 2];
  const wheel = new WheelEvent("wheel", { deltaY: by, clientX, clientY, bubbles: true, cancelable: true, composed: true });
  (document.elementFromPoint(clientX, clientY) ?? document.body).dispatchEvent(wheel);
  if (pageScrolls()) scrollBy({ top: by, behavior: "instant" });
  return true;
}

/** A library that moves each section by itself hides those that are off the screen. */
function unroll() {
  const isSection = (/** @type {Element} */ element) => element.scrollHeight < 1.2 * innerHeight || carried.length > 1;
  const sections = carried.filter(isSection).flatMap((element) => [...(element.parentElement?.children ?? [])]);
  const holders = new Set(carried.flatMap((element) => lineOf(element).slice(Number(isSection(element)))));
  /** @type {(elements: Element[], declarations: string) => string} */
  const rule = (elements, declarations) =>
    elements.length ? `:is(${elements.map(pathFromRoot)}):not(#_):not(#_) { ${declarations.replaceAll(";", " !important;")} }` : "";
  const lifted = [...holders].filter((element) => /fixed|absolute/.test(getComputedStyle(element).position));
  setSheet(
    "unrolled",
    rule([...carried, ...sections], "transform: none; translate: none; opacity: 1;") +
      rule([...holders], "overflow: clip visible; height: auto; max-height: none;") +
      rule(lifted, "position: relative; inset: auto;") +
      rule([...holders].filter((element) => element.matches("html, body")), "overflow: visible;"),
  );
  pins.of = null;
}
