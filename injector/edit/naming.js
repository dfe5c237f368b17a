// The commands that browser/selector_calls.py calls.

/** A carousel or a marquee has no more slides than this. */
const MOST_SLIDES = 100;

/**
 * The elements, and the same ones in the copies of their slides with which a carousel loops.
 * @param {Element[]} elements
 */
function withClones(elements) {
  /** @type {Map<Element, Element[]>} */
  const known = new Map();
  const clones = elements.flatMap((element) =>
    lineOf(element).flatMap((slide) => {
      if (!known.has(slide)) known.set(slide, clonesOf(slide));
      const inside = (/** @type {Element} */ each) => [each, ...each.querySelectorAll("*")];
      return known.get(slide)?.map((clone) => inside(clone)[inside(slide).indexOf(element)]) ?? [];
    }),
  );
  return [...new Set([...elements, ...clones.filter(Boolean)])];
}

/**
 * The siblings with the same content, if they wait beside it in a track that is cut off.
 * @param {Element} slide
 */
function clonesOf(slide) {
  const track = slide.parentElement;
  if (!track || track.childElementCount > MOST_SLIDES) return [];
  /** @type {(each: Element) => string} */
  const build = (each) => [each, ...each.querySelectorAll("*")].map((inner) => inner.localName + (inner.getAttribute("src") ?? "")).join();
  const words = slide.textContent.trim();
  const copies = [...track.children].filter((each) => each !== slide && each.textContent.trim() === words && build(each) === build(slide));
  if (!copies.length || !(words || slide.matches("img, :has(img)"))) return [];
  const frame = lineOf(track).slice(0, 3).find((outer) => getComputedStyle(outer).overflow !== "visible" && outer !== overflowRoot());
  /** @type {(each: Element) => boolean} */
  const waits = (each) => {
    const [own, shown] = [each, frame ?? each].map((element) => element.getBoundingClientRect());
    const [x, y] = [own.x + own.width / 2, own.y + own.height / 2];
    return x < shown.left || x > shown.right || y < shown.top || y > shown.bottom;
  };
  const isMarked = (/** @type {Element} */ each) => each.matches("[class*=clone], [class*=duplicate], [aria-hidden=true]");
  return frame && [slide, ...copies].some((each) => each.getClientRects().length && (isMarked(each) || waits(each))) ? copies : [];
}

/**
 * A selector for the same elements in a slide and its clones, by what those slides alone hold. It counts no places,
 * since a carousel makes more clones on a wider screen.
 * @param {Element[]} all
 * @param {Namer} namer
 */
function inEachCopy(all, namer) {
  const slide = lineOf(all[0]).find((each) => clonesOf(each).length);
  if (!slide?.parentElement) return null;
  const copies = [slide, ...clonesOf(slide)];
  const mark = featuresAgainst(copies, [...slide.parentElement.children].filter((each) => !copies.includes(each)))?.text;
  const track = namer.list([slide.parentElement])?.[0];
  if (!track || !mark || mark.includes(":not(")) return null;
  const insides = ["", ...sharedOptions(all).map(({ text }) => ` ${text}`)];
  const isExact = (/** @type {Element[]} */ found) => found.length === all.length && all.every((each) => found.includes(each));
  const selector = insides.map((inside) => `${track} > ${tagOf(slide)}${mark}${inside}`).find((each) => isExact(matches(each)));
  return selector ? [selector] : null;
}

const selectorCommands = {
  ...{ namesInUse, pageMarks, isLargePage, readSheet, guessIntent, withdraw, withoutCopies, reinstate, strayRules },

  /**
   * From now on, use only the names that another load of the page has too.
   * @param {string[]} otherLoad
   */
  keepToNames(otherLoad) {
    const lasting = new Set(otherLoad);
    fleeting = new Set();
    fleeting = new Set(namesInUse().filter((name) => !lasting.has(name)));
  },

  /** @param {number[][]} groups */
  selectors(groups) {
    const namer = new Namer();
    return groups.map((ids) => namer.list(ids.map(elementOf)));
  },

  /**
   * For each group, the selectors of a rule and a record of what they match.
   * @param {number[][]} groups
   * @param {string[]} own The user's selectors.
   */
  ruleSelectors(groups, own) {
    const namer = new Namer(true, own);
    return groups.map((ids) => {
      const [elements, all] = [ids.map(elementOf), withClones(ids.map(elementOf))];
      // Failing a mark, a clone has nothing of its own but its place.
      const byPlace = () => namer.list(elements) && Object.assign(new Namer(true, own), { placeIsMeant: true }).list(all);
      const selectors = all.length > elements.length ? (inEachCopy(all, namer) ?? byPlace()) : namer.list(elements);
      return selectors && { selectors, record: recordOf(matches(selectors.join())) };
    });
  },

  /**
   * The tags that each selector matches, to compare between loads.
   * @param {string[]} selectors
   */
  tagsOf: (selectors) =>
    selectors.map((selector) =>
      matches(selector)
        .map((element) => element.localName)
        .join(),
    ),
};
