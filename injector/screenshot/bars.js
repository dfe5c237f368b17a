// A bar is a fixed or sticky element. The picture of a page shows each as it is before scrolling; this finds the rest.

/**
 * How each bar has looked so far.
 * @type {Map<Element, Set<string>>}
 */
const barsSeen = new Map();

/** Whether there are any that a script could change. */
function hasBars() {
  return document.scripts.length > 0 && findPins().fixed.length + findPins().sticky.size > 0;
}

/**
 * The bars that show now as they have not shown before.
 * @param {number} index The surface that is being scrolled.
 */
function newBars(index) {
  applyOverrides(); // a script that shows a bar may have written over its mask
  const { fixed, sticky } = findPins();
  const [all, line] = [new Set([...fixed, ...sticky]), lineOf(surfaces[index].element)];
  const fresh = [...all].filter((bar) => {
    const look = line.includes(bar) ? "" : lookOf(bar, sticky.has(bar));
    const seen = barsSeen.get(bar) ?? new Set();
    barsSeen.set(bar, seen);
    return look && !seen.has(look) && seen.add(look);
  });
  return fresh.filter((bar) => !lineOf(bar).some((outer) => outer !== bar && fresh.includes(outer))).map((bar) => idOf(bar));
}

/**
 * Empty if it shows nothing.
 * @param {Element} bar
 * @param {boolean} sticky It has been put in its own place, which may be off the screen.
 */
function lookOf(bar, sticky) {
  if (!bar.checkVisibility({ opacityProperty: true })) return "";
  /** @type {Edges} */
  const within = sticky ? EVERYWHERE : [0, 0, innerWidth, innerHeight];
  const shown = [...shownIn(bar, within, false)].map(({ text, element }) => text || element.localName);
  const { backgroundColor, backgroundImage } = getComputedStyle(bar);
  const painted = rgba(backgroundColor)[3] > 0 || backgroundImage !== "none";
  const filled = painted && isVisible(bar) && bar.clientHeight >= 16 && overlaps(edgesOf(bar.getBoundingClientRect()), within);
  return shown.length || filled ? JSON.stringify([shown, backgroundColor, bar.clientHeight]) : "";
}

/**
 * Undo `unpin`.
 * @param {boolean} stickyToo
 */
function showPinned(stickyToo) {
  override("fixed", []);
  if (stickyToo) override("sticky", []);
}

/**
 * A bar's components, and the part of the screen that they take.
 * @param {number} id
 */
function notePinned(id) {
  const bar = elementOf(id);
  /** @type {Walk} */
  const walk = { nodes: [], shapes: [], top: 0, bottom: innerHeight };
  visit(walk, bar, registry[id].index, { node: -1, clipper: null, positionedClipper: null, owner: null });
  let edges = edgesOf(bar.getBoundingClientRect());
  const components = withIconsApart(walk).flatMap((shape) => {
    const [left, top, right, bottom] = measureShape(shape, walk.nodes, new Map());
    if (right - left < 1 || !onScreen([left, top, right, bottom])) return [];
    edges = join(edges, [left, top, right, bottom]);
    const [{ id }, box] = [walk.nodes[shape.node], [left, top, right - left, bottom - top].map(tenths)];
    return [{ id, component: { ...describeShape(shape, elementOf(id)), surface: 0, box } }];
  });
  return { address: addressOf(bar), edges: meet(edges, [0, 0, innerWidth, innerHeight]), components };
}

/** The part of the first screen that fixed elements cover and that scrolling would bring out, or null. */
function coveredByBars() {
  if (!pageScrolls()) return null;
  return findPins()
    .fixed.filter((bar) => isVisible(bar) && isOnScreen(bar))
    .map((bar) => meet(edgesOf(bar.getBoundingClientRect()), [0, 0, innerWidth, innerHeight]))
    .filter((edges) => edges[1] > innerHeight / 4)
    .reduce(join, null);
}
