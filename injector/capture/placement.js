// How the site itself sets the elements of an edit. It is cheap to read, so many windows can be compared by it.

/** How many of the elements that a selector matches stand for all. */
const SAMPLED = 12;
/** The least height of a block that counts as a column of the page, in pixels. */
const COLUMN_HEIGHT = 100;

/**
 * The elements that stand for all that a list of selectors matches: the first few, and one for each selector.
 * @param {string} selector
 */
function sampleOf(selector, most = SAMPLED) {
  const ofEach = selectorList(selector).flatMap((each) => document.querySelector(each) ?? []);
  return [...new Set([...matches(selector).slice(0, most), ...ofEach])];
}

/** Whether the browser paints a dark ground where the page has none. */
function hasDarkCanvas() {
  const own = getComputedStyle(document.documentElement).colorScheme;
  const offered = own === "normal" ? (matches("meta[name=color-scheme]")[0]?.getAttribute("content") ?? "") : own;
  return offered.includes("dark") && (!offered.includes("light") || matchMedia("(prefers-color-scheme: dark)").matches);
}

/** @param {CSSStyleDeclaration} style */
function fillOf(style) {
  const image = style.backgroundImage === "none" ? "" : style.backgroundImage.slice(0, 80);
  return (rgba(style.backgroundColor)[3] ? style.backgroundColor : "") + image;
}

/**
 * The site's colours for what a selector matches, inside it and behind it: a colour edit holds only while they do.
 * @param {string} selector
 */
function paintOfMatches(selector) {
  const paints = new Set();
  for (const element of sampleOf(selector)) {
    const inner = [element, ...[...element.querySelectorAll("*")].slice(0, 200)].map((each) => getComputedStyle(each));
    for (const style of inner) paints.add(`${style.color} on ${fillOf(style)}`);
    const outer = lineOf(element).map((each) => getComputedStyle(each));
    const opaque = outer.findIndex((style, at) => at > 0 && rgba(style.backgroundColor)[3] === 1);
    paints.add(outer.slice(1, opaque + 1 || undefined).map(fillOf).join(""));
    paints.add(outer.map((style) => style.filter.replace("none", "")).join(""));
    if (opaque < 0) paints.add(hasDarkCanvas());
  }
  return [...paints].join();
}

/**
 * How many large blocks stand beside an element that is one itself.
 * @param {Element} element
 */
function columnsBeside(element) {
  const own = element.getBoundingClientRect();
  if (own.height < COLUMN_HEIGHT) return 0;
  return [...(element.parentElement?.children ?? [])].slice(0, 100).filter((sibling) => {
    const { left, top, right, bottom, width, height } = sibling.getBoundingClientRect();
    const level = Math.min(bottom, own.bottom) - Math.max(top, own.top) > COLUMN_HEIGHT / 2;
    const beside = right <= own.left + 2 || left >= own.right - 2;
    return level && beside && width > COLUMN_HEIGHT && height >= COLUMN_HEIGHT && right > 2 && left < innerWidth - 2;
  }).length;
}

/**
 * How many columns a grid has, or how many items fit on the first line of a row that wraps.
 * @param {Element} element
 */
function tracksOf(element) {
  const { display, gridTemplateColumns, flexWrap } = getComputedStyle(element);
  if (display.endsWith("grid")) return gridTemplateColumns.split(" ").filter((track) => parseFloat(track)).length;
  if (!display.endsWith("flex") || flexWrap === "nowrap") return 0;
  const boxes = [...element.children].slice(0, 50).map((child) => child.getBoundingClientRect());
  const shown = boxes.filter((box) => box.height);
  return shown.filter((box) => box.top < shown[0].bottom).length;
}

/** @param {Element} element */
function innerWidthOf(element) {
  const { paddingLeft, paddingRight } = getComputedStyle(element);
  return element.clientWidth - parseFloat(paddingLeft) - parseFloat(paddingRight);
}

/**
 * For each edit, a Placement of browser/injector.py.
 * @param {{selector: string, properties: string[], painted: boolean}[]} edits
 */
function placements(edits) {
  return edits.map(({ selector, properties, painted }) => {
    const elements = sampleOf(selector);
    const around = [...new Set(elements.flatMap(lineOf))];
    const containers = containerWidths.length ? around.filter((each) => getComputedStyle(each).containerType !== "normal") : [];
    /** @type {(width: number) => number} */
    const passed = (width) => containerWidths.reduce((sum, each) => sum + Math.sign(width - each), 0);
    return {
      paint: painted ? paintOfMatches(selector) : "",
      values: elements.flatMap((element) => properties.map((name) => String(element.computedStyleMap().get(name)))),
      columns: elements.length ? lineOf(elements[0]).map(columnsBeside) : [],
      steps: [
        ...around.map((element) => Number(element.checkVisibility())),
        ...around.map(columnsBeside),
        ...around.map(tracksOf),
        ...containers.map((container) => passed(innerWidthOf(container))),
      ],
      room: elements.map((element) => element.parentElement?.clientWidth ?? 0),
    };
  });
}
