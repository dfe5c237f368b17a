// A header that folds or hides on scrolling may not come back when we jump to the top: its script waits for a scroll
// upwards, or for the end of a transition. Visitors arrive to the header as it was, so its classes are put back.

const HEADERS = "html, body, header, nav, [role=banner], [class*=header i], [class*=nav i]";

/**
 * A surface that has left its top, the headers that were there, and whether each had a class before scrolling changed it.
 * @type {{surface: Surface, headers: Map<Element, Map<string, boolean>>} | null}
 */
let away = null;

/** @param {Surface} surface It is about to leave its top. */
function watchHeaders(surface) {
  restoreHeaders();
  const high = matches(HEADERS).filter((each) => each.getBoundingClientRect().top < innerHeight / 4);
  away = { surface, headers: new Map(high.map((each) => [each, new Map()])) };
  addEventListener("scroll", onScrollAway, true);
}

/** Only what changes within the frame of a scroll counts, so that nothing is undone that a timer did. */
function onScrollAway() {
  const watching = away;
  if (!watching) return;
  const before = [...watching.headers].map(([header, had]) => ({ header, had, names: new Set(header.classList) }));
  const afterwards = () => {
    if (away !== watching) return;
    if (isAtTop(watching.surface)) return restoreHeaders();
    for (const { header, had, names } of before) {
      const changed = [...names, ...header.classList].filter((name) => names.has(name) !== header.classList.contains(name));
      for (const name of changed) if (!had.has(name)) had.set(name, names.has(name));
    }
  };
  requestAnimationFrame(() => setTimeout(afterwards));
}

/** Unless the surface is still scrolled, as a caller may have left it. */
function restoreHeaders() {
  for (const [header, had] of away && isAtTop(away.surface) ? away.headers : []) {
    for (const [name, was] of had) header.classList.toggle(name, was);
  }
  away = null;
  removeEventListener("scroll", onScrollAway, true);
}
