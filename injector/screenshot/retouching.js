// Keeps out of a photograph what differs from one to the next: scrollbars, hover and animated pictures.

const PLAIN = ":not(#_):not(#_) { scrollbar-width: none !important; scroll-snap-type: none !important }";
const NO_POINTER =
  ":not(#_):not(#_), :not(#_):not(#_)::before, :not(#_):not(#_)::after { pointer-events: none !important }";

/**
 * Our inline styles, by purpose.
 * @type {Map<string, Changes>}
 */
const overrides = new Map();
/**
 * @param {string} purpose
 * @param {Changes} changes
 */
function override(purpose, changes) {
  overrides.set(purpose, changes);
  applyOverrides();
}

function applyOverrides() {
  pageVersion(); // takes in the page's own changes, before ours are forgotten
  setInline([...overrides.values()].flat());
  forgetOwnChanges();
}

/**
 * @param {boolean} unhover Take the pointer's effects off, without moving it.
 * @param {boolean} whole Have the browser lay out what it would put off until it is scrolled to.
 * @param {boolean} steady Make up for headers that change on scrolling.
 * @param {boolean} asInFormat2 See the page as the baselines of that format have it.
 */
function prepareCamera(unhover, whole, steady, asInFormat2) {
  refuseHugePage();
  Object.assign(outset, { whole, steady, asInFormat2, elements: everything().elements.length });
  barsSeen.clear();
  setSheet("plain", PLAIN + (unhover ? NO_POINTER : ""));
}

/** Undo the `unhover` of `prepareCamera`. While that holds, nothing counts as covered. */
function allowPointer() {
  setSheet("plain", PLAIN);
}

function unmask() {
  overrides.clear();
  applyOverrides();
  dropMasks();
}

/**
 * Show still pictures in place of animated ones. Where the page's policy forbids ours, show nothing.
 * @param {Record<string, string>} stills Data URLs, by the address of the picture.
 */
async function showStills(stills) {
  const probes = Object.values(stills).map((src) => Object.assign(new Image(), { src }).decode());
  const allowed = (await Promise.allSettled(probes)).every(({ status }) => status === "fulfilled");
  /** @type {Changes} */
  const changes = [];
  for (const element of everything().elements) {
    const { backgroundImage, width, height } = getComputedStyle(element);
    const still = element instanceof HTMLImageElement && stills[element.currentSrc];
    if (still)
      changes.push([
        [idOf(element)],
        allowed ? { content: `url("${still}")`, width, height } : { filter: "opacity(0)" },
      ]);
    const behind = backgroundImage.replace(/url\("([^"]*)"\)/g, (all, url) =>
      url in stills ? `url("${stills[url]}")` : all,
    );
    if (behind !== backgroundImage) changes.push([[idOf(element)], { "background-image": behind }]);
  }
  override("stills", changes);
}

