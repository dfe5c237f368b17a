// A header that folds or hides on scrolling may not come back when we jump to the top: its script waits for a scroll
// upwards, or for the end of a transition. Visitors arrive to the header as it was, so its classes are put back.

const HEADERS = "html, body, header, nav, [role=banner], [class*=header i], [class*=nav i]";

/**
 * A surface that has left its top, the headers that were there, and whether each had a class before scrolling changed it.
 * Some classes come only `onReturn`.
 * @type {{surface: Surface, headers: Map<Element, Map<string, boolean>>, looks: string[], onReturn: Set<string>} | null}
 */
let away = null;
/**
 * For each scroller, the classes of its scrolled state that we have put back.
 * @type {WeakMap<Element, [Element, string, boolean][]>}
 */
const putBack = new WeakMap();

/**
 * A script that still takes its header for scrolled would not change it again, so it gets that state back.
 * @param {Surface} surface It is about to leave its top.
 */
function watchHeaders(surface) {
  const high = matches(HEADERS).filter((each) => each.getBoundingClientRect().top < innerHeight / 4);
  away = { surface, headers: new Map(high.map((each) => [each, new Map()])), looks: headerLooks(surface, high), onReturn: new Set() };
  for (const [header, name, was] of putBack.get(surface.element) ?? []) {
    if (away.headers.get(header)?.set(name, was)) header.classList.toggle(name, !was);
  }
  putBack.delete(surface.element);
  addEventListener("scroll", onScrollAway, true);
}

/**
 * Where the content below the headers lies, and then the place, visibility and colour of each.
 * @param {Surface} surface
 * @param {Element[]} headers
 */
function headerLooks({ element, landmark }, headers) {
  const each = headers.flatMap((header) => {
    const [{ x, y, height }, { opacity, visibility, backgroundColor }] = [header.getBoundingClientRect(), getComputedStyle(header)];
    return [[x, y, Math.min(height, innerHeight)].map(Math.round).join(), opacity, visibility, backgroundColor];
  });
  return [String(landmark && rowInFlow(landmark.block, element)), ...each];
}

/** Only what changes within the frame of a scroll counts, so that nothing is undone that a timer did. */
function onScrollAway() {
  const watching = away;
  if (!watching) return;
  const before = [...watching.headers].map(([header, had]) => ({ header, had, names: new Set(header.classList) }));
  const hasReturned = isAtTop(watching.surface);
  const afterwards = () => {
    if (away !== watching) return;
    for (const { header, had, names } of before) {
      const changed = [...names, ...header.classList].filter((name) => names.has(name) !== header.classList.contains(name));
      for (const name of changed.filter((each) => !had.has(each))) {
        had.set(name, names.has(name));
        if (hasReturned) watching.onReturn.add(name);
      }
    }
    if (hasReturned) restoreHeaders();
  };
  requestAnimationFrame(() => setTimeout(afterwards));
}

/**
 * Unless the surface is still scrolled, as a caller may have left it. A class is put back only if that brings the top of
 * the page nearer to how it looked: it may also have revealed content, or go with other changes that we cannot undo.
 */
function restoreHeaders() {
  if (away && isAtTop(away.surface)) {
    const { surface, headers, looks, onReturn } = away;
    /** @type {[Element, string, boolean][]} */
    const undone = [];
    putBack.set(surface.element, undone);
    const unlike = () => headerLooks(surface, [...headers.keys()]).flatMap((look, at) => (look === looks[at] ? [] : [at]));
    for (const [header, had] of [...headers].reverse()) {
      const stuck = [...had].flatMap(([name, was]) => (header.classList.contains(name) === was ? [] : [name]));
      const before = stuck.length ? unlike() : [];
      if (!before.length) continue;
      const toggle = () => stuck.forEach((name) => header.classList.toggle(name));
      toggle();
      const after = unlike();
      if (after.length >= before.length || after.some((at) => !before.includes(at))) toggle();
      else for (const name of stuck) if (!onReturn.has(name)) undone.push([header, name, Boolean(had.get(name))]);
    }
  }
  away = null;
  removeEventListener("scroll", onScrollAway, true);
}
