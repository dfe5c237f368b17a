// Many sites fade a block in when it is scrolled to, and out again on the way back. Visitors see it, so it is kept.

/** @type {Set<Element> | null} Those below the first screen that were transparent when the page was first photographed. */
let unrevealed = null;
/** @type {Animation[]} An animation sets a style without touching the document. */
const keptRevealed = [];

/** Call it at each stop of a tour, from the first. */
function keepRevealed() {
  const waits = (/** @type {Element} */ element) => {
    const { opacity, position } = getComputedStyle(element);
    return opacity === "0" && position !== "fixed" && position !== "absolute" && !isOnScreen(element);
  };
  unrevealed ??= new Set(document.scripts.length ? everything().elements.filter(waits) : []);
  for (const element of unrevealed) {
    const { opacity, transform, visibility } = getComputedStyle(element);
    if (opacity !== "1") continue;
    unrevealed.delete(element);
    keptRevealed.push(element.animate({ opacity, transform, visibility }, { fill: "forwards" }));
  }
}

function forgetRevealed() {
  for (const animation of keptRevealed.splice(0)) animation.cancel();
  unrevealed = null;
}
