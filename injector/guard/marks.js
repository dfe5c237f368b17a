// Finds what marks this page, or its template, among the pages of its site. A guard is made of such marks.
//
// Only this page is ever loaded, so a mark is judged by its kind. It should come early in the markup too: until the
// browser has read it, the page cannot be told from the others.

/** @typedef {{text: string, worth: number}} Mark A pseudo-class of the root, and how surely no other page has it. */

/** Marks that are worth this much together need no more. */
const SURE = 4;
/** A mark that is worth this much names one page, and not its template. */
const ONE_PAGE = 3;
const MOST_MARKS = 3;
const MOST_BLOCKS = 5;
/** Once the browser has read one of these, it has read a page's own content. */
const ENDS = ["footer", "> body > script[src]"];

/**
 * A PageMarks of browser/selector_calls.py.
 * @param {number[]} ids The path.
 */
function pageMarks(ids) {
  const { holder, blocks } = contentBlocks();
  const content = [...earlyContent(blocks)];
  /** @type {string[]} */
  const marks = [];
  let worth = 0;
  const addresses = addressMarks();
  const stated = [...addresses, ...bodyMarks()];
  const path = ids.map(elementOf);
  for (const mark of [...stated, ...contentMarks(content, blocks, path)]) {
    // Names may recur on other pages, however special they look, so without an address it takes all the good ones.
    if (marks.length === MOST_MARKS || (worth >= SURE && (addresses.length || mark.worth < 1))) break;
    marks.push(mark.text);
    worth += mark.worth;
  }
  if (marks.length && !stated.some((mark) => mark.worth >= ONE_PAGE)) marks.push(...depthMarks(blocks, path));
  const named = stated.filter((mark) => mark.worth >= (hasQueryOrRoute() ? SURE : ONE_PAGE));
  // This comes on top of the others, since a list of the template's pages may hold the name in the same place.
  const own = named.length ? [] : ownPlaceMarks(content.map(({ element }) => element));
  marks.push(...own.map(({ text }) => text).filter((text) => !marks.includes(text)));
  const naming = [...named, ...own].flatMap((mark) => (mark.worth >= ONE_PAGE ? [mark.text] : []));
  const hasSiblings = linkedPages().length > 0;
  const early = content.flatMap(({ element, block }) => (element === block ? [block] : []));
  if (worth >= SURE || !early.length) return { marks, naming, hasSiblings };
  const outline = outlineMarks(holder, early.slice(0, MOST_BLOCKS));
  const outlined = new Set(outline[0].split(/ [>~] |\)$/));
  return { marks: [...marks.filter((mark) => !outlined.has(mark.slice(":has(".length, -1))), ...outline], naming, hasSiblings };
}

/**
 * A Late of browser/replies.py.
 * @param {string[]} marks
 * @param {string} selector Matches what an edit changes.
 */
function lateMarks(marks, selector) {
  const firstOf = (/** @type {string} */ inner) => document.documentElement.querySelector(`:scope ${inner}`);
  /** @type {(element: Element | null, other: Element) => boolean} */
  const follows = (element, other) => Boolean(element && other.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING);
  const edited = matches(selector).find((element) => !element.matches("html, body")) ?? document.body;
  const places = marks.flatMap((mark) => {
    const element = mark.startsWith(":has(") ? firstOf(mark.slice(":has(".length, -1)) : null;
    // A position from the last is known only once its parent has ended, which may be with the page.
    if (element && /:(nth-last|last|only)-/.test(mark)) return [{ mark, element: null }];
    return element && follows(element, edited) ? [{ mark, element: /** @type {Element | null} */ (element) }] : [];
  });
  const ends = ENDS.filter((end) => places.every(({ element }) => element && follows(firstOf(end), element)));
  return { marks: places.map(({ mark }) => mark), ends };
}
