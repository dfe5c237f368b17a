// The marks of a page's own content: the names in it, and the order and depth of its blocks.

const FEWEST_CARDS = 3;
/** In elements. */
const LARGE_PAGE = 3000;
/** About as much markup as comes with a server's first few packets, compressed. */
const EARLY_CHARACTERS = 60_000;
const FRAME = "header:not(main *, article *, section *), footer:not(article *, blockquote *)";
const SHARED_PARTS =
  `${FRAME}, nav, aside, dialog, script, style, link, template, noscript, iframe, svg *, [aria-live], ` +
  "[role=banner], [role=navigation], [role=contentinfo], [role=complementary], [role=dialog], [role=alert]";
/** Any block but those that a page adds to answer a visitor. */
const NO_MESSAGE = ":not([role], [aria-live], dialog, script)";
const SHARED_WORD = /^(nav|navbar|navigation|sidebar|sidenav|topbar|breadcrumbs?|skip|newsletter|subscribe)$/;
/** Of parts that depend on the visitor, the day or the width. */
const PASSING_WORD =
  /^(cookies?|consent|modal|toast|alert|notice|popup|overlay|promo|announcement|ads?|advert|sponsored|recent|recently|recommended|recommendations|greeting|welcome|mobile|desktop|spinner|skeleton|preloader|countdown|intercom|stock|was|sale|discount)$/;
/** The parts of a design kit, which any page may use. */
const KIT_CLASS = /^\.(btn|button|card|table|form|input|badge|list|icon|progress|chip|divider|subheader|hr|section|ratio|img|markdown|prose|ribbon)\b/;

/**
 * Whether an element is the page's own, and there for every visitor.
 * @param {Element} element
 */
function isOwnContent(element) {
  if (element.matches(SHARED_PARTS) || !isVisible(element)) return false;
  if (element.matches("main, [role=main]") || element.querySelector("h1, main")) return true;
  const names = [element.getAttribute("id") ?? "", ...[...element.classList].filter((name) => !isStyling(name))];
  if (names.some((name) => /^((site|main|page|global)[-_]?)?(header|footer)$/i.test(name))) return false;
  if (names.flatMap(wordsInName).some((word) => SHARED_WORD.test(word) || PASSING_WORD.test(word))) return false;
  const isFixed = (/** @type {Element} */ each) => getComputedStyle(each).position === "fixed";
  return !isFixed(element) && (element.getClientRects()[0]?.height !== 0 || ![...element.children].some(isFixed));
}

/** The element that holds the page's own content, and the blocks into which that divides. */
function contentBlocks() {
  let holder = matches("main, [role=main]").find((each) => each.checkVisibility()) ?? document.body;
  for (;;) {
    // A page's opening section is often a header too.
    const blocks = [...holder.children].filter((each) => isOwnContent(each) || each.matches("header:has(h1):not(:has(nav))"));
    const wrappers = blocks.filter(
      (each) =>
        each.matches("div, article, section") &&
        each.children.length > 0 &&
        (blocks.length === 1 || (each.matches("div") && each.scrollHeight > 0.8 * holder.scrollHeight && each.querySelector(FRAME))),
    );
    if (wrappers.length !== 1) return { holder, blocks };
    holder = wrappers[0];
  }
}

/**
 * The elements of the blocks, as far as the browser reads before it first draws the page.
 * @param {Element[]} blocks
 * @returns {Generator<{element: Element, block: Element}>}
 */
function* earlyContent(blocks) {
  let read = 0;
  let begun = false;
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_ELEMENT);
  /** @type {Map<Element | null, Element>} */
  const blockOf = new Map();
  while (read < EARLY_CHARACTERS && walker.nextNode()) {
    const element = /** @type {Element} */ (walker.currentNode);
    const outer = blockOf.get(element.parentElement);
    const block = blocks.includes(element) ? element : outer && isOwnContent(element) ? outer : null;
    begun ||= block !== null;
    if (!begun) continue;
    // The browser draws what it has while it waits for a script.
    if (element.matches("script[src]:not([async], [defer], [type=module])")) return;
    for (const name of element.getAttributeNames()) read += name.length + (element.getAttribute(name)?.length ?? 0);
    for (const node of element.childNodes) read += node instanceof Text ? node.length : 10;
    if (!block) continue;
    blockOf.set(element, block);
    yield { element, block };
  }
}

/**
 * Names in the page's own content that the shared parts lack, the best first and from different blocks.
 * @param {{element: Element, block: Element}[]} content
 * @param {Element[]} blocks
 * @param {Element[]} path
 * @returns {Mark[]}
 */
function contentMarks(content, blocks, path) {
  const topic = new Set(wordsInName(`${location.pathname} ${document.title}`).filter((word) => !isCommon(word)));
  /** @type {Map<string, Mark & {element: Element, block: Element, rank: number}>} */
  const found = new Map();
  for (const { element, block } of content) {
    const onPath = path.some((step) => element.contains(step));
    for (const { text, name } of optionsOf(element)) {
      const isRareTag = /^(form|table|video|blockquote|pre|figure|select|textarea|details|dl|ol)$/.test(text);
      const isSimple = /^(#|\[|\.[\w-]+$|\w+\[(href|name|type|itemprop))/.test(text) && !text.includes("].");
      // What has a number in its name is one entry of many.
      if (found.has(text) || !(isRareTag || isSimple) || /\d/.test(name ?? "")) continue;
      const isLink = text.includes("[href");
      // The links of a list come and go with its entries.
      if (isLink && !onPath) continue;
      const own = name && !/\[(href|type)/.test(text) && !isCommon(name) && !KIT_CLASS.test(text);
      const topical = own && wordsInName(name).some((word) => topic.has(word));
      const worth = (!own ? 0.25 : /^(#|\[(id|data-))/.test(text) ? 2 : 1.4) + (topical ? 1 : 0);
      const rank = worth + (onPath ? 0.6 : 0) + (element === block ? 0.3 : 0) - found.size / 1000;
      found.set(text, { text, worth, element, block, rank });
    }
  }
  const ranked = [...found.values()].sort((a, b) => b.rank - a.rank).slice(0, 40);
  let left = ranked.filter(({ text }) => matches(text).every((each) => blocks.some((block) => block.contains(each))));
  const marks = [];
  while (left.length && marks.length < MOST_MARKS) {
    const [best] = left;
    marks.push({ text: `:has(${best.text})`, worth: best.worth });
    left = left.filter(({ element }) => element !== best.element);
    for (const each of left.filter(({ block }) => block === best.block)) {
      each.rank -= 0.7;
      // Without its file's name, a CSS module's class recurs in every module with such parts.
      if (each.text.startsWith('[class*="_')) each.worth /= 2;
    }
    left.sort((a, b) => b.rank - a.rank);
  }
  return marks;
}

/** Whether a position or `*` in a guard would be felt: with one, each element that a script adds restyles many. */
function isLargePage() {
  return document.getElementsByTagName("*").length > LARGE_PAGE;
}

/**
 * The order of the first blocks and, if those are all, that no more follow.
 * @param {Element} holder
 * @param {Element[]} blocks
 * @returns {string[]}
 */
function outlineMarks(holder, blocks) {
  /** @type {(element: Element) => string} */
  const called = (element) => optionsOf(element).find(({ name, cost }) => name && cost < 2.5)?.text ?? tagOf(element);
  let line = called(holder);
  // On a large page it starts at the root, or else the browser would search the whole page for each styled element.
  const large = isLargePage();
  const goesOn = (/** @type {Element} */ each) => (large ? each !== document.body : /^(div|section|article)$/.test(called(each)));
  for (let each = holder; goesOn(each) && each.parentElement; each = each.parentElement) line = `${called(each.parentElement)} > ${line}`;
  const outline = `${line} > ${blocks.map(called).join(" ~ ")}`;
  // Scripts add elements of their own to the end of the body.
  const further = [...(holder === document.body || large ? [] : [NO_MESSAGE]), tagOf(blocks[blocks.length - 1])];
  const end = further.find((tag) => !(holder === document.body && tag === "div") && !matches(`${outline} ~ ${tag}`).length);
  const from = large ? "> " : "";
  return [`:has(${from}${outline})`, ...(end ? [`:not(:has(${from}${outline} ~ ${end}))`] : [])];
}

/**
 * That the cards on the path lie no deeper in their block. A page that sets the same cards beside a sidebar has all of
 * this page's names, but wraps them in a column. The mark asks for no element, so it holds from the first paint, also
 * before a script has wrapped the cards.
 * @param {Element[]} blocks
 * @param {Element[]} path
 * @returns {string[]}
 */
function depthMarks(blocks, path) {
  /** @type {(element: Element) => string[]} */
  const namesOf = (element) => optionsOf(element).flatMap(({ text, name, cost }) => (name && cost < 2.5 ? [text] : []));
  for (const step of isLargePage() ? [] : path) {
    const block = blocks.find((each) => each.contains(step));
    let [line] = block ? namesOf(block) : [];
    for (let each = block; line && block && each && each !== step; line += " > *") {
      each = [...each.children].find((child) => child.contains(step));
      const card = each && namesOf(each).find((name) => block.querySelectorAll(name).length >= FEWEST_CARDS);
      if (card && !matches(`${line} > * ${card}`).length) return [`:not(:has(${line} > * ${card}))`];
    }
  }
  return [];
}
