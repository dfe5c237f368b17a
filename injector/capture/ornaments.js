// Dots, blobs and rings that a page draws with ::before and ::after. They are no elements, so no capture has them.

const SMALLEST_ORNAMENT = 40;
/** Of a text's box. */
const COVERED_SHARE = 0.1;
/** @type {{of: object | null, found: {owner: Element, style: CSSStyleDeclaration}[]}} */
let ornaments = { of: null, found: [] };

/** Those that are painted, lie outside the flow, and are not sent behind the page. */
function findOrnaments() {
  if (ornaments.of !== everything()) {
    const found = everything().elements.flatMap((owner) =>
      ["::before", "::after"].flatMap((pseudo) => {
        const style = getComputedStyle(owner, pseudo);
        if (style.content === "none" || style.position !== "absolute" || Number(style.zIndex) < 0) return [];
        const isPainted = style.backgroundImage !== "none" || style.content.startsWith("url(") || rgba(style.backgroundColor)[3] > 0.2;
        return isPainted ? [{ owner, style }] : [];
      }),
    );
    ornaments = { of: everything(), found };
  }
  return ornaments.found;
}

/**
 * What shows of one, on the screen. Of its transform, only the shift counts.
 * @param {Element} owner
 * @param {CSSStyleDeclaration} style
 * @returns {Edges}
 */
function ornamentEdges(owner, style) {
  const line = lineOf(owner);
  const holders = line.slice(line.findIndex((each) => getComputedStyle(each).position !== "static" || getComputedStyle(each).transform !== "none"));
  const [{ x, y }, shift] = [holders[0].getBoundingClientRect(), new DOMMatrix(style.transform)];
  const left = x + holders[0].clientLeft + parseFloat(style.left) + parseFloat(style.marginLeft) + shift.e;
  const top = y + holders[0].clientTop + parseFloat(style.top) + parseFloat(style.marginTop) + shift.f;
  const clippers = holders.slice(0, -2).filter((each) => getComputedStyle(each).overflow !== "visible");
  /** @type {Edges} */
  const own = [left, top, left + parseFloat(style.width), top + parseFloat(style.height)];
  return clippers.map((each) => edgesOf(each.getBoundingClientRect())).reduce(meet, own);
}

/**
 * Those of some texts that meet the ornament of another part of the page.
 * @param {number[]} ids
 */
function underOrnaments(ids) {
  const drawn = findOrnaments()
    .filter(({ owner, style }) => Number(style.opacity) > 0.2 && style.visibility === "visible" && isVisible(owner))
    .map(({ owner, style }) => ({ owner, edges: ornamentEdges(owner, style) }))
    .filter(({ edges: [left, top, right, bottom] }) => Math.min(right - left, bottom - top) >= SMALLEST_ORNAMENT);
  return ids.filter((id) =>
    drawn.some(({ owner, edges }) => {
      const [text, ink] = [elementOf(id), inkOf(elementOf(id))];
      const [left, top, right, bottom] = meet(edges, edgesOf(ink));
      const shared = Math.max(right - left, 0) * Math.max(bottom - top, 0);
      return shared > COVERED_SHARE * ink.width * ink.height && !owner.contains(text) && !text.contains(owner);
    }),
  );
}
