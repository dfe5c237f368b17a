// What lies over or under an element that is out of the flow. Unlike a hit test, this works off the screen too.

/** Among more, it is one of a collage or a map. */
const MOST_LAYERS = 12;

/**
 * Whether an element paints all of some edges with a solid colour.
 * @param {Element} element
 * @param {number[]} edges Left, top, right, bottom.
 */
function fillsSolidly(element, [left, top, right, bottom]) {
  const box = element.getBoundingClientRect();
  if (box.left > left + 1 || box.top > top + 1 || box.right < right - 1 || box.bottom < bottom - 1) return false;
  const { backgroundColor, opacity, clipPath, maskImage, transform, filter, mixBlendMode } = getComputedStyle(element);
  const isWhole = [clipPath, maskImage, transform, filter].every((value) => value === "none") && mixBlendMode === "normal";
  return isWhole && rgba(backgroundColor)[3] > 0.9 && opacity === "1" && isVisible(element);
}

/**
 * The colour of the field that a filled button lies on, if there is one.
 * @param {Element} element
 */
function fieldUnder(element) {
  const { position, backgroundColor } = getComputedStyle(element);
  if (position !== "absolute" || rgba(backgroundColor)[3] < 0.9) return undefined;
  const fields = (element.closest("form") ?? element.parentElement)?.querySelectorAll("input, textarea") ?? [];
  const edges = edgesOf(element.getBoundingClientRect());
  const field = [...fields].slice(0, MOST_LAYERS).find((each) => each !== element && fillsSolidly(each, edges));
  return field && rgba(getComputedStyle(field).backgroundColor);
}

/**
 * Whether a node waits behind another part of its card, as a button does that slides out under the pointer.
 * @param {PageNode[]} nodes
 * @param {number} at
 * @param {number[]} edges Of what it draws.
 */
function isTuckedAway(nodes, at, edges) {
  while (at >= 0 && !nodes[at].floats) at = nodes[at].parent;
  const holder = at < 0 ? null : elementOf(nodes[at].id);
  if (!holder?.parentElement || holder.parentElement.children[MOST_LAYERS]) return false;
  const own = getComputedStyle(holder);
  if (own.position !== "absolute" || own.zIndex === "auto") return false; // what it holds may then rise above the rest
  return [...holder.parentElement.children].some((sibling) => {
    const { position, zIndex } = getComputedStyle(sibling);
    const level = position === "static" ? -0.5 : Number(zIndex) || 0;
    return position !== "fixed" && level > Number(own.zIndex) && fillsSolidly(sibling, edges);
  });
}
