// Makes masked elements transparent, with all that belongs to them, wherever it is drawn. They keep their room.

/** Drawn above the page, where the opacity of what holds them does not reach. */
const TOP_LAYER = "dialog, [popover], :fullscreen";
/** The attributes by which an element names the menu, dialog or tooltip that it opens. */
const OPENS = ["aria-owns", "aria-controls", "aria-describedby", "popovertarget", "commandfor", "interestfor"];

/** @type {{elements: Set<Element>, selector: string}} */
let masks = { elements: new Set(), selector: "" };
const backdropSheet = new CSSStyleSheet();
/** @type {Set<Document | ShadowRoot>} */
const withoutBackdrops = new Set();

/**
 * The elements, with whatever they hold or open that is drawn apart from them.
 * @param {number[]} ids
 * @param {number[]} raised All that is in the top layer, including what no walk can reach.
 */
function withOverlays(ids, raised) {
  const found = new Set(ids.map((id) => /** @type {Element} */ (elementOf(id))));
  const entered = new Set();
  const floats = (/** @type {Element} */ element) =>
    element.matches(TOP_LAYER) || /absolute|fixed/.test(getComputedStyle(element).position);
  /** @param {Element} element */
  const enter = (element) => {
    if (entered.has(element)) return;
    entered.add(element);
    const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
    for (const name of OPENS) {
      for (const id of element.getAttribute(name)?.split(/\s+/) ?? []) {
        const opened = root.getElementById?.(id);
        if (!opened || opened.contains(element)) continue;
        const apart = lineOf(opened).find((outer) => !outer.contains(element) && floats(outer));
        if (name === "aria-owns" || apart) found.add(opened);
      }
    }
    const boxless = found.has(element) && getComputedStyle(element).display === "contents";
    for (const child of drawnChildren(element)) {
      if (!(child instanceof Element)) continue;
      if (boxless || floats(child)) found.add(child);
      enter(child);
    }
  };
  for (const element of found) enter(element);
  for (const element of raised.map(elementOf)) if (lineOf(element).some((outer) => found.has(outer))) found.add(element);
  return [...found].map((element) => idOf(element));
}

/**
 * @param {number[]} ids
 * @param {string[]} selectors Those that are plain CSS also cover whatever the page renders later.
 * @param {string[]} shallow Those of the selectors that leave the top layer alone, as in baselines of format 1.
 */
function mask(ids, selectors, shallow) {
  const plain = selectors.filter((selector) => CSS.supports(`selector(${selector})`));
  const deep = plain.filter((selector) => !shallow.includes(selector));
  const elements = ids.map(elementOf);
  masks = { elements: new Set(elements), selector: plain.map((selector) => `:is(${selector})`).join() };
  const all = [...plain, ...deep.map((selector) => `:is(${selector}) :is(${TOP_LAYER})`)];
  setSheet("masks", all.map((selector) => `:is(${selector}):not(#_):not(#_) { opacity: 0 !important }`).join(""));
  const thorough = selectors.length > shallow.length ? elements : [];
  const boxless = thorough.filter((element) => getComputedStyle(element).display === "contents");
  const raised = thorough.filter((element) => element.matches(TOP_LAYER));
  override("masks", [
    [ids, { opacity: "0" }],
    [boxless.map((element) => idOf(element)), { visibility: "hidden" }], // opacity needs a box
    [raised.map((element) => idOf(element)), { "--vflow-backdrop": "0" }],
  ]);
  backdropSheet.replaceSync("@container style(--vflow-backdrop: 0) { ::backdrop { opacity: 0 !important } }");
  for (const element of raised) {
    const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
    if (!withoutBackdrops.has(root)) root.adoptedStyleSheets.push(backdropSheet);
    withoutBackdrops.add(root);
  }
}

function dropMasks() {
  masks = { elements: new Set(), selector: "" };
  setSheet("masks", "");
  for (const root of withoutBackdrops)
    root.adoptedStyleSheets = root.adoptedStyleSheets.filter((sheet) => sheet !== backdropSheet);
  withoutBackdrops.clear();
}

/** @param {Element} element */
function isMasked(element) {
  return masks.elements.has(element) || Boolean(masks.selector && element.matches(masks.selector));
}

/**
 * Where masked elements are drawn on the screen.
 * @param {number[]} ids
 * @returns {Edges[]}
 */
function maskedEdges(ids) {
  return ids.map(elementOf).map((element) => {
    const dims = element.matches(":modal, :popover-open") && rgba(getComputedStyle(element, "::backdrop").backgroundColor)[3];
    if (dims) return [0, 0, innerWidth, innerHeight];
    textRange.selectNodeContents(element);
    const boxless = getComputedStyle(element).display === "contents";
    return exposed(element, edgesOf((boxless ? textRange : element).getBoundingClientRect()));
  });
}

/** The addresses of the fixed and sticky elements that are under a mask, or hold one. */
function maskedPins() {
  const { fixed, sticky } = findPins();
  const holders = new Set([...masks.elements].flatMap(lineOf));
  return [...fixed, ...sticky].filter((element) => holders.has(element) || lineOf(element).some(isMasked)).map(addressOf);
}
