// Many sites fade a block in when it is scrolled to, some only after a moment, and some fade it out again on the way
// back. Visitors see it, so it is waited for, and kept.

/** How long a script may take to reveal a block that is well within the screen. */
const REVEAL_MS = 250;
/** After so many waits on a page that has revealed nothing, its hidden blocks are taken to be hidden for good. */
const MOST_VAIN_WAITS = 2;

/**
 * @typedef {object} Unrevealed
 * @property {boolean} fades Whether it is transparent, and not merely invisible.
 * @property {boolean} [awaited]
 * @property {boolean} [missed] Whether a screenful was taken without it.
 */

/** @type {Map<Element, Unrevealed> | null} Those below the first screen that did not show when the page was first photographed. */
let unrevealed = null;
let vainWaits = 0;
/** @type {Animation[]} An animation sets a style without touching the document. */
const keptRevealed = [];

/**
 * Call it before each screenful of a tour is taken, from the first.
 * @returns {Promise<boolean>} Whether something has come out that an earlier screenful lacks.
 */
async function keepRevealed() {
  const waiting = (unrevealed ??= new Map(document.scripts.length ? everything().elements.flatMap(asUnrevealed) : []));
  /** @type {(element: Element) => boolean} */
  const shows = (element) => getComputedStyle(element).opacity === "1" && getComputedStyle(element).visibility === "visible";
  const here = [...waiting].filter(([element]) => isOnScreen(element));
  const due = here.filter(([element, { awaited }]) => !awaited && element.getBoundingClientRect().top < 0.75 * innerHeight);
  const [isLate, until] = [() => !due.every(([element]) => shows(element)), performance.now() + REVEAL_MS];
  if (vainWaits < MOST_VAIN_WAITS && isLate()) {
    while (isLate() && performance.now() < until) await nextFrame();
    vainWaits++;
  }
  let wasMissed = false;
  for (const [element, { fades, missed }] of waiting) {
    if (!shows(element)) continue;
    const { opacity, transform, visibility } = getComputedStyle(element);
    if (fades) keptRevealed.push(element.animate({ opacity, transform, visibility }, { fill: "forwards" }));
    waiting.delete(element);
    [wasMissed, vainWaits] = [wasMissed || Boolean(missed), 0];
  }
  for (const [, each] of due) each.awaited = true;
  for (const [, each] of here) each.missed = true;
  return wasMissed;
}

/**
 * @param {Element} element
 * @returns {[Element, Unrevealed][]} Empty unless it keeps a place in the layout, and does not show there.
 */
function asUnrevealed(element) {
  const { opacity, visibility, position } = getComputedStyle(element);
  const isHidden = visibility === "hidden" && getComputedStyle(element.parentElement ?? element).visibility !== "hidden";
  const waits = (opacity === "0" || isHidden) && position !== "fixed" && position !== "absolute" && !isOnScreen(element);
  return waits ? [[element, { fades: opacity === "0" }]] : [];
}

function forgetRevealed() {
  for (const animation of keptRevealed.splice(0)) animation.cancel();
  [unrevealed, vainWaits] = [null, 0];
}
