// No transition runs while a page is held, but its scripts may wait for one to end: a header that folds away on
// scrolling often ignores the way back until then. They are told in the next frame.

/** @type {Set<Element>} Those whose class or style the page has changed since the last frame. */
const restyled = new Set();

/** @param {MutationRecord[]} records */
function noteRestyled(records) {
  for (const { target, attributeName } of records) {
    if (attributeName === "class" || attributeName === "style") restyled.add(/** @type {Element} */ (target));
  }
}

function endTransitions() {
  pageVersion();
  for (const element of [...restyled]) {
    const { transitionDuration, transitionProperty } = getComputedStyle(element);
    if (!/[1-9]/.test(transitionDuration) || transitionProperty === "none") continue;
    for (const propertyName of transitionProperty.split(", ")) {
      element.dispatchEvent(new TransitionEvent("transitionend", { propertyName, bubbles: true }));
    }
  }
  pageVersion(); // what a listener changes in answer is tidying up, and would otherwise be answered without end
  restyled.clear();
}
