// In other windows only the stretch of page that edits reach is checked. On a large page, the rest is not laid out there.

/** The fewest far siblings that count as a list. One of a few may be a side column, which a breakpoint brings up. */
const LONG_TAIL = 8;
/** The fewest edited items that make a list repetitive: there the first and the extreme ones stand for all. */
const REPETITIVE = 100;

/**
 * Hide the far ends of long lists in every window but one of the present size, if that moves nothing nearer.
 * @param {number[]} path
 * @param {string[]} selectors
 * @returns {boolean} Whether anything is set aside.
 */
function setAside(path, selectors) {
  setSheet("aside", "");
  if (!isLargePage()) return false;
  const edited = new Map(selectors.map((selector) => [selector, new Set(matches(selector))]));
  const lists = repetitiveLists([...edited.values()].flatMap((each) => [...each]));
  const lone = [...edited.values()].flatMap((each) => [...each].filter((one) => !lineOf(one).some((at) => lists.has(at))));
  const reached = [...path.map(elementOf), ...selectors.flatMap((each) => sampleOf(each)), ...lone, ...lists.values()];
  const bottom = reached.reduce((most, each) => Math.max(most, each.getBoundingClientRect().bottom), innerHeight);
  /** @type {(list: Element, far: Element[]) => Element[]} Every row of a table has a say in its columns. */
  const spared = (list, far) =>
    lists.has(list) || getComputedStyle(list).display.includes("table") ? extremesOf(far, [...edited.values()]) : [];
  // A window twice as wide brings up content from twice as far down, and a taller one shows more of it.
  const tails = tailsOf(document.body, 4 * (bottom + innerHeight), spared);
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
 * The outermost elements of which many children are or hold these, each with the first such child.
 * @param {Element[]} elements
 */
function repetitiveLists(elements) {
  /** @type {Map<Element, Element[]>} */
  const holders = new Map();
  for (const each of new Set(elements.flatMap(lineOf))) {
    const list = each.parentElement;
    if (list) holders.get(list)?.push(each) ?? holders.set(list, [each]);
  }
  const long = new Map([...holders].filter(([, items]) => items.length >= REPETITIVE));
  const outermost = [...long].filter(([list]) => !lineOf(list).some((outer) => outer !== list && long.has(outer)));
  return new Map(outermost.map(([list, items]) => [list, items[0]]));
}

/**
 * The items that run out of room first: for each kind of part, those with its widest text, its longest word and its largest box.
 * An item that is built, styled or edited like no other is one of them.
 * @param {Element[]} items
 * @param {Set<Element>[]} edited
 */
function extremesOf(items, edited) {
  const ruler = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext("2d"));
  /** @type {Map<string, {size: number, item: Element}>} */
  const largest = new Map();
  /** @type {(part: Element, outer: string, item: Element) => void} */
  const visit = (part, outer, item) => {
    const looks = [part.getAttribute("class")?.replace(/\d{3,}/g, ""), part.getAttribute("style"), part.getAttribute("colspan")];
    const kind = [outer, part.tagName, ...looks, ...edited.map((each) => Number(each.has(part)))].join();
    const words = [...part.childNodes].flatMap((each) => (each instanceof Text ? each.data.trim().split(/\s+/) : []));
    const widths = words.map((word) => ruler.measureText(`${word} `).width);
    const { width, height } = part.getBoundingClientRect();
    [widths.reduce((a, b) => a + b, 0), widths.reduce((a, b) => Math.max(a, b), 0), width, height].forEach((size, measure) => {
      if (size > (largest.get(`${kind} ${measure}`)?.size ?? -1)) largest.set(`${kind} ${measure}`, { size, item });
    });
    [...part.children].forEach((child, place) => visit(child, `${kind}/${place}`, item));
  };
  for (const item of items) visit(item, "", item);
  return [...new Set([...largest.values()].map(({ item }) => item))];
}

/**
 * Selectors for the runs of children that lie wholly below an edge, but for those that are to be `spared`.
 * @param {Element} element
 * @param {number} edge
 * @param {(list: Element, far: Element[]) => Element[]} spared
 * @returns {string[]}
 */
function tailsOf(element, edge, spared) {
  const children = [...element.children].map((child, place) => ({ child, place, rect: child.getBoundingClientRect() }));
  const near = children.findLastIndex(({ rect }) => rect.height > 0 && rect.top <= edge) + 1;
  const crossing = children.slice(0, near).filter(({ rect }) => rect.bottom > edge);
  const inner = crossing.flatMap(({ child }) => tailsOf(child, edge, spared));
  const far = children.slice(near).filter(({ rect }) => rect.height > 0);
  if (far.length < LONG_TAIL) return inner;
  const tail = children.slice(near); // with those that only another window shows
  const kept = new Set(spared(element, tail.map(({ child }) => child)));
  if (kept.size > Math.min(far.length / 2, REPETITIVE)) return inner;
  const but = tail.filter(({ child }) => kept.has(child)).map(({ place }) => `:not(:nth-child(${place + 1}))`);
  return [`${pathFromRoot(element)} > :nth-child(n + ${near + 1}):nth-last-child(n + 3)${but.join("")}`, ...inner];
}
