// A banner locks the page's scrolling until it is answered. Once the banner is hidden, this lifts the lock.

const CLIPS = /hidden|clip/;

/** Whether a visitor can scroll the page itself. */
function pageScrolls() {
  const root = document.scrollingElement ?? document.documentElement;
  return !CLIPS.test(getComputedStyle(overflowRoot()).overflowY) && root.scrollHeight > innerHeight + 2;
}

/**
 * Whether an element has content below an edge, other than what it clips or scrolls further inside.
 * @param {Element} element
 * @param {number} edge
 * @returns {boolean}
 */
function holdsContentBelow(element, edge) {
  return [...drawnChildren(element)].some((child) => {
    if (isInk(child)) return [...textRects(child)].some((rect) => rect.bottom > edge + 2);
    if (!(child instanceof Element)) return false;
    const { display, visibility, opacity, position, overflowY } = getComputedStyle(child);
    if (display === "none" || visibility !== "visible" || opacity === "0") return false;
    if (position === "fixed" && child !== document.body) return false;
    const { top, height } = child.getBoundingClientRect();
    if (MEDIA.has(child.localName)) return top >= edge && height > 0;
    const keepsIn = overflowY !== "visible" && child !== overflowRoot() && top + height <= edge + 2;
    return !keepsIn && holdsContentBelow(child, edge);
  });
}

/** The elements that fill most of the screen and keep content out of reach, the outermost first. */
function scrollLocks() {
  if (!document.body || pageScrolls()) return [];
  return everything().elements.filter((element) => {
    const isRoot = element === document.documentElement || element === document.body;
    if (!isRoot && element.clientWidth * element.clientHeight < 0.5 * innerWidth * innerHeight) return false;
    const { overflowY, position } = getComputedStyle(element);
    const locks = CLIPS.test(overflowY) || (position === "fixed" && overflowY === "visible");
    const edge = Math.min(isRoot ? Infinity : element.getBoundingClientRect().bottom, innerHeight);
    return locks && (isRoot || isVisible(element)) && holdsContentBelow(element, edge);
  });
}

/** How many pixel rows show of a page that keeps the rest out of reach, or null. */
function lockedRows() {
  return scrollLocks().length ? innerHeight : null;
}

/** @returns {Promise<boolean>} Whether there was a lock. `release` puts it back. */
async function liftScrollLock() {
  let lifted = false;
  for (let locks = scrollLocks(); (locks = locks.filter((each) => !stopped.has(each))).length; locks = scrollLocks()) {
    unlock(/** @type {Styled} */ (locks[0]));
    // An `overflow` of the body that was the window's is now its own, and the other way round.
    if (locks.includes(document.body) && locks[0] !== document.body) unlock(document.body);
    lifted = true;
  }
  return (await stopSnappingBack()) || lifted;
}

/** @param {Styled} element */
function unlock(element) {
  const { overflowX, position } = getComputedStyle(element);
  const isRoot = element === document.documentElement || element === document.body;
  const wraps = isRoot || (element.clientWidth >= 0.95 * innerWidth && element.clientHeight >= 0.95 * innerHeight);
  /** @type {Record<string, string>} */
  const ours = wraps
    ? { "overflow-x": overflowX === "visible" ? "visible" : "clip", "overflow-y": "visible", "max-height": "none" }
    : { "overflow-y": "auto" };
  if (wraps && !isRoot) ours.height = "auto";
  if (wraps && position === "fixed") ours.position = "static";
  // Inline, since the lock may be, and apart from `setInline`, which each trial starts anew.
  const touch = writeInline(element, ours);
  stopped.set(element, () => untouch(element, touch));
}

/** Some pages answer every scroll by scrolling back. Their handlers then hear of none. */
async function stopSnappingBack() {
  if (!pageScrolls() || !document.scripts.length) return false;
  const [left, top] = [scrollX, scrollY];
  scrollTo({ top: top ? top - 1 : 1, behavior: "instant" });
  await nextFrame();
  const snaps = scrollY === top;
  if (snaps) {
    const silence = (/** @type {Event} */ event) => event.target === document && event.stopImmediatePropagation();
    addEventListener("scroll", silence, true);
    stopped.set(silence, () => removeEventListener("scroll", silence, true));
  }
  scrollTo({ left, top, behavior: "instant" });
  return snaps;
}
