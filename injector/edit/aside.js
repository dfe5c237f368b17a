// In other windows only the stretch of page that edits reach is checked. On a large page, the rest is not laid out there.

/** The fewest far siblings that count as a list. One of a few may be a side column, which a breakpoint brings up. */
const LONG_TAIL = 8;

/**
 * Hide the far ends of long lists in every window but one of the present size, if that moves nothing nearer.
 * @param {number[]} path
 * @param {string[]} selectors
 * @returns {boolean} Whether anything is set aside.
 */
function setAside(path, selectors) {
  setSheet("aside", "");
  if (!isLargePage()) return false;
  const reached = [...path.map(elementOf), ...selectors.flatMap(matches)];
  const bottom = reached.reduce((most, each) => Math.max(most, each.getBoundingClientRect().bottom), innerHeight);
  // A window twice as wide brings up content from twice as far down, and a taller one shows more of it.
  const tails = tailsOf(document.body, 4 * (bottom + innerHeight));
  if (!tails.length) return false;
  const read = () => {
    const { shapes, nodes } = walkPage(0, bottom + innerHeight);
    const components = shapes.filter(({ kind }) => kind !== "frame");
    return [components.map(({ node }) => nodes[node].id), measure(components, nodes)].join();
  };
  const [whole, rule] = [read(), `:is(${tails.join()}):not(#_):not(#_) { display: none !important }`];
  setSheet("aside", rule);
  const harmless = read() === whole;
  const here = `(${innerWidth - 1}px < width < ${innerWidth + 1}px) and (${innerHeight - 1}px < height < ${innerHeight + 1}px)`;
  setSheet("aside", harmless ? `@media not (${here}) { ${rule} }` : "");
  return harmless;
}

/**
 * Selectors for the runs of children that lie wholly below an edge. Every row of a table has a say in its columns.
 * @param {Element} element
 * @param {number} edge
 * @returns {string[]}
 */
function tailsOf(element, edge) {
  if (getComputedStyle(element).display.includes("table")) return [];
  const children = [...element.children].map((child) => ({ child, rect: child.getBoundingClientRect() }));
  const near = children.findLastIndex(({ rect }) => rect.height > 0 && rect.top <= edge) + 1;
  const crossing = children.slice(0, near).filter(({ rect }) => rect.bottom > edge);
  const own = `${pathFromRoot(element)} > :nth-child(n + ${near + 1}):nth-last-child(n + 3)`;
  const far = children.slice(near).filter(({ rect }) => rect.height > 0);
  return [...(far.length >= LONG_TAIL ? [own] : []), ...crossing.flatMap(({ child }) => tailsOf(child, edge))];
}
