// What browser/injector.py can call. The other files come before this one, in one function scope, in an isolated world.

/** How long the page waits for a caller that has died before it restores itself, in milliseconds. */
const ABANDONED = 120_000;
let watchdog = 0;
let ticket = "";
/** @type {number[]} */
let picked = [];
/** @type {object[]} */
let unsent = [];

const commands = {
  hold,
  release,
  settle,
  nextFrame,
  pageVersion,
  show,
  capture,
  locate,
  shiftedByScrolling,
  goesOnBelow,
  underOrnaments,
  keepRevealed,
  keepZoom,
  stylesOf,
  siteVariables,
  coloursOf,
  ...{ conditions, defersResizing, placements, themeMarkers, themeSwitches, switchTheme, dormantRules },
  watch,
  trial,
  ...{ trialDesign, doubtfulTexts, stateful, overruled },
  setSheet,
  boostNeeded,
  sameEffect,
  setAside,
  ...{ prepareCamera, allowPointer, heedsScrolling, showStills, mask, unmask },
  ...{ findSurfaces, scrollSurface, windowOf, unpin, noteComponents, rendering },
  ...{ pageFront, failedParts, pageParts, liftScrollLock, lockedRows, withOverlays, maskedEdges },
  ...{ listFrames, enterFrame, unfolding, hasBars, newBars, showPinned, notePinned, coveredByBars, maskedPins },
  ...{ noteTexts, watchLater, stirred, passingTexts, laterChanges },
  ...{ coverVideos, uncoverVideos },
  ...{ lateMarks, scriptedColours, nudge, unroll },
  ...selectorCommands,
  ...surveyCommands,
  ...originCommands,

  about: () => ({
    title: document.title.toWellFormed(),
    url: location.href,
    size: [innerWidth, innerHeight],
    width: document.documentElement.clientWidth,
    scrolled: scrollY,
    scripted: document.scripts.length > 0,
  }),

  // These two lists are fetched with `nextRows`, as a message of many megabytes swells each process on its way.
  listNoted: () => (unsent = notedComponents()).length,
  /** @param {number[]} ids */
  listBlocks: (ids) => (unsent = layoutBlocks(ids)).length,
  /** @param {number} count */
  nextRows: (count) => unsent.splice(0, count),

  /** @param {number} top */
  scrollPage: (top) => scrollTo({ top, behavior: "instant" }),

  /** The layout of the watched shapes as they are now. */
  layout: () => measure(watched.shapes, watched.nodes),

  /**
   * @param {string} css The stylesheet to leave on the page after `release`.
   * @returns {string} A ticket with which to take it off again, unless another has replaced it.
   */
  keep(css) {
    variant = css;
    return (ticket = String(Math.random()));
  },

  /** @param {string} shown */
  forget(shown) {
    if (shown === ticket) variant = "";
  },

  /**
   * Elements for a plain CSS selector, or null where it takes Playwright to tell.
   * @param {string} selector
   */
  find(selector) {
    if (matches("*").some((element) => element.shadowRoot)) return null;
    try {
      return matches(selector).map((element) => idOf(element));
    } catch {
      return null;
    }
  },

  /** @param {string} selector One that `selectors` wrote, which never reaches into a shadow root. */
  select: (selector) => matches(selector).map((element) => idOf(element)),

  /** @param {string} type An event that Playwright will send to the elements that it found. */
  listen(type) {
    picked = [];
    addEventListener(type, onPick, true);
  },

  /** @param {string} type */
  collect(type) {
    removeEventListener(type, onPick, true);
    return picked;
  },

  /** @param {string[]} selectors */
  paints: (selectors) => selectors.map(paintOfMatches),

  /** @param {number[]} ids */
  boxesOf: (ids) => ids.map((id) => inkOf(elementOf(id))).map(({ x, y, width, height }) => [x, y, width, height]),

  /**
   * The row of the screen that a link to an element would bring to the top. Null if it is not displayed.
   * @param {number} id
   */
  linkedRow(id) {
    const [element, contents] = [elementOf(id), new Range()];
    if (element === document.body) return -scrollY; // its margin is part of the first screen
    const margins = [getComputedStyle(element).scrollMarginTop, getComputedStyle(document.documentElement).scrollPaddingTop];
    contents.selectNodeContents(element);
    const box = element.getClientRects()[0] ?? contents.getClientRects()[0];
    return box ? margins.reduce((row, margin) => row - (parseFloat(margin) || 0), box.top) : null;
  },

  /** @param {number[]} ids */
  visible: (ids) => ids.filter((id) => isVisible(elementOf(id))),

  /** @param {number[]} ids */
  describe: (ids) => ids.map((id) => ({ words: wordsOf(elementOf(id)), selector: selectorsFor([id])?.[0] ?? null })),

  /** @param {number[]} ids */
  hide(ids) {
    const selectors = ids.map((id) => selectorsFor([id])?.[0] ?? pathFromRoot(elementOf(id)));
    setSheet("hidden", ids.length ? `:is(${selectors.join()}):not(#_):not(#_) { display: none !important }` : "");
  },
};

/**
 * A selector that reaches an element by its place alone.
 * @param {Element} element
 * @returns {string}
 */
function pathFromRoot(element) {
  const parent = element.parentElement;
  return parent ? `${pathFromRoot(parent)} > :nth-child(${[...parent.children].indexOf(element) + 1})` : ":root";
}

/**
 * The box of a text's letters, or else of the whole element.
 * @param {Element} element
 */
function inkOf(element) {
  if (element.matches(CONTROLS) || ![...element.childNodes].some(isInk)) return element.getBoundingClientRect();
  textRange.selectNodeContents(element);
  return textRange.getBoundingClientRect();
}

/** @param {Event} event */
function onPick(event) {
  event.stopImmediatePropagation();
  picked.push(idOf(/** @type {Element} */ (event.composedPath()[0])));
}

/**
 * @param {keyof commands} name
 * @param {unknown[]} args
 * @returns {Promise<string>} JSON, which crosses to Python faster than objects do.
 */
async function run(name, args) {
  clearTimeout(watchdog);
  knownOptions.clear();
  if (name !== "release") watchdog = setTimeout(release, ABANDONED);
  return JSON.stringify((await Reflect.apply(commands[name], null, args)) ?? null);
}

Object.assign(globalThis, { vflow: { run, elementOf, idOf } });
