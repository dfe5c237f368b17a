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
const MOST_NAMESAKES = 40;
const MOST_BLOCKS = 5;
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
/** Once the browser has read one of these, it has read a page's own content. */
const ENDS = ["footer", "> body > script[src]"];
const MAY_BE_TOKEN = /[a-z\d]{20}|\/(reset|invite|verify|confirm|unsubscribe|share)[\w-]*\/\w/i;
/** Of a name by which a menu singles out the link to the open page. */
const CURRENT_WORD = /^(active|current|selected)$/;
const ADDRESS_ATTRIBUTE = /^(href|action|content|itemid|data-(url|href))$/;
/** Those that say what a page or an element is about. */
const SUBJECT_ATTRIBUTE = /^(content|src|poster|alt|value|data-[a-z-]+)$/;
const PAGE_CLASS = /^(home|homepage|front-?page|(page|template|single|path|route|postid)-[\w-]+|[\w-]+-page)$/;
const PAGE_ATTRIBUTE = /^(id|data-(page|template|route|view|controller)(-(id|name|type))?)$/;

/**
 * An address's path, without what makes no difference to the page that it names.
 * @param {string} path
 */
function barePath(path) {
  return path.replace(/(\/index)?\.html?$|\/$/, "");
}

/** @param {string} hash */
function routeOf(hash) {
  return /^#[/!]/.test(hash) ? hash : "";
}

/**
 * Whether a part of the address that a page gives itself is no secret, and can stand in a selector.
 * @param {string} part
 */
function isPublic(part) {
  const names = [...part.matchAll(/[?&;]([^=&#]*)=/g)].map(([, name]) => name);
  const isSecret = (/** @type {string} */ name) => PRIVATE.test(name) || /^(code|state|ticket|otp|pwd?|hash|hmac)$/i.test(name);
  return /^[^\s"'\\<>()[\]{}*]{0,200}$/.test(part) && !MAY_BE_TOKEN.test(part) && !names.some(isSecret);
}

/**
 * A test for an address that has a secret in its query: by its path and its other parameters.
 * @param {string} attribute
 * @param {string} address From its path on.
 */
function publicQueryTest(attribute, address) {
  const [path] = address.split("?");
  const pairs = (address.replace(/#.*/, "").slice(path.length).match(/[?&][^&]+/g) ?? []).filter(isPublic);
  const each = pairs.map((pair) => `:is([${attribute}$="${pair}"], [${attribute}*="${pair}&"])`);
  return pairs.length && isPublic(path) ? `[${attribute}*="${path}?"]${each.join("")}` : "";
}

/**
 * A test against the addresses that the page links to and that end with its own, as those of its translations do.
 * The host is left open, since a stylesheet moves from a developer's machine to the live site.
 * @param {string} attribute
 * @param {string} path
 * @param {string} given The page's own address, which an archive's link may hold whole.
 */
function notLonger(attribute, path, given) {
  const links = [...document.querySelectorAll("link[hreflang], a[href]")].slice(0, 2000);
  const paths = links.map((link) => URL.parse(link.getAttribute("href") ?? "", document.baseURI)?.pathname ?? "");
  const longer = paths.filter((each) => each !== location.pathname && barePath(each).endsWith(barePath(path)));
  const folders = longer.map((each) => barePath(each).slice(0, -barePath(path).length).split("/").at(-1) ?? "");
  const others = [...new Set(folders)].filter((each) => each && isPublic(each) && !given.endsWith(`/${each}${path}`));
  return others.sort().slice(0, MOST_NAMESAKES).map((folder) => `:not([${attribute}$="/${folder}${path}"])`).join("");
}

/**
 * Whether an address leads to this very page.
 * @param {string} address
 */
function leadsHere(address) {
  const url = URL.parse(address, document.baseURI);
  return url !== null && url.search === location.search && url.hash === routeOf(location.hash) && barePath(url.pathname) === barePath(location.pathname);
}

/** Whether the address has more than its path to say which page it means. */
function hasQueryOrRoute() {
  return Boolean(routeOf(location.hash)) || [...new URLSearchParams(location.search).keys()].some((name) => !/^utm_|clid$/.test(name));
}

/** The addresses of the site's other pages that this one links to. */
function linkedPages() {
  return [...document.links].filter((link) => link.origin === location.origin && !leadsHere(link.href.replace(/#(?![/!]).*/, "")));
}

/** What a mark is worth that the pages beneath this one would have too, as a post has its blog's link in the menu. */
function sectionWorth() {
  const own = barePath(location.pathname);
  return own && linkedPages().some((link) => barePath(link.pathname).startsWith(`${own}/`)) ? ONE_PAGE - 1 : ONE_PAGE;
}

/**
 * Where the page says its own address: in its head, or by the current link of its menu.
 * @returns {Mark[]}
 */
function addressMarks() {
  for (const [selector, attribute] of [
    ['link[rel="canonical"]', "href"],
    ['meta[property="og:url"]', "content"],
  ]) {
    const link = document.head?.querySelector(selector);
    const given = link?.getAttribute(attribute) ?? "";
    const path = given.replace(/^(https?:)?\/\/[^/]*/, "");
    if (!link) continue;
    const plain = isPublic(path);
    const names = Boolean(barePath(path));
    // Some sites name one address on all their pages, and a file does not know where it will be published.
    const worth = leadsHere(given) && names ? SURE : 1;
    const test = plain ? names && `[${attribute}$="${path}"]${notLonger(attribute, path, given)}` : publicQueryTest(attribute, path);
    if (test) return [{ text: `:has(${selector}${test})`, worth }];
    // A home page is known only with its host, which will not stay a developer's own machine.
    if (plain && SAFE_VALUE.test(given) && !/\/\/(localhost|[\d.]+)\b/.test(given))
      return [{ text: `:has(${selector}[${attribute}="${given}"])`, worth }];
  }
  const own = [...document.links].filter((link) => /^[^#?]+$/.test(link.getAttribute("href") ?? "") && barePath(link.pathname) === barePath(location.pathname));
  // A menu that is folded away says it too.
  for (const link of own.sort((a, b) => Number(b.checkVisibility()) - Number(a.checkVisibility()))) {
    const [form, test] = [asCurrent(link), linkTest(link.getAttribute("href") ?? "")];
    if (form && test) return [{ text: `:has(${form}${test})`, worth: form.includes("[aria-") ? ONE_PAGE : sectionWorth() }];
  }
  return [];
}

/**
 * How a link, or the item around it, is singled out as the current one. Empty if it is not.
 * @param {Element} link
 */
function asCurrent(link) {
  /** @type {(element: Element | null) => string | undefined} */
  const called = (element) => {
    if (element?.matches('[aria-current="page"]')) return '[aria-current="page"]';
    return [...(element?.classList ?? [])].flatMap((name) => {
      const words = wordsInName(name);
      if (!words.some((word) => CURRENT_WORD.test(word)) || words.some((word) => /^(parent|ancestor|not)$/.test(word))) return [];
      const stems = stemsOf(name).map((stem) => `[class*="${stem}"]`);
      return stems.join("") || (/^[a-z][\w-]*$/i.test(name) && !isGenerated(name) ? `.${name}` : []);
    })[0];
  };
  const [own, item] = [link, link.parentElement].map(called);
  return own ? `a${own}` : item ? `${item} > a` : "";
}

/**
 * A test for an attribute that gives the page's own address, without the host.
 * @param {Element} element
 * @param {string} attribute
 * @returns {Mark | null}
 */
function ownAddressTest(element, attribute) {
  const value = element.getAttribute(attribute) ?? "";
  const path = value.replace(/^(https?:)?\/\/[^/]*/, "");
  if (!ADDRESS_ATTRIBUTE.test(attribute) || !/^[^#?]*\w/.test(path) || !isPublic(path) || !leadsHere(value)) return null;
  // What the head does not publish may have a visitor's name or number among its folders.
  const end = element.parentElement === document.head ? path : (/\/?[^/?]+\/?(\?.*)?$/.exec(path)?.[0] ?? "");
  if (element.parentElement !== document.head && linkTest(end) !== `[href="${end}"]`) return null;
  // Each translation lists the addresses of all.
  const language = element.hasAttribute("hreflang") ? `:lang(${/^[a-z]+/i.exec(element.getAttribute("hreflang") ?? "")?.[0] ?? "x"})` : "";
  return { text: `[${attribute}$="${end}"]${language}`, worth: ONE_PAGE };
}

/**
 * A test for an attribute that gives the page's own name, without the site's name, or a file's folder and hash.
 * @param {Element} element
 * @param {string} attribute
 * @returns {Mark | null}
 */
function ownNameTest(element, attribute) {
  const slug = hasQueryOrRoute() || !isPublic(location.pathname) ? "" : barePath(location.pathname).replace(/.*\/|\.\w+$/g, "");
  // Only what the head publishes is sure to read the same for every visitor.
  const headline = element.parentElement === document.head ? (document.querySelector("h1")?.textContent ?? "") : "";
  const spelled = (/** @type {string} */ name) => ` ${wordsInName(name).join(" ")} `;
  const wanted = [slug, headline].filter((name) => /[a-z]{3}/i.test(name) && !isCommon(name)).map(spelled);
  if (attribute === "class" && element === document.body) {
    const own = [...element.classList].find((name) => wanted.includes(spelled(name)) && classOption(name)?.text === `.${name}`);
    return own ? { text: `.${own}`, worth: sectionWorth() } : null;
  }
  const isPassing = attribute.startsWith("data-") && (PASSING_DATA.test(attribute) || PRIVATE.test(attribute));
  if (!wanted.length || !SUBJECT_ATTRIBUTE.test(attribute) || isPassing) return null;
  const [value] = (element.getAttribute(attribute) ?? "").split("?");
  const file = /^(src|poster|content)$/.test(attribute) ? /(\/|^)([\w-]+)(\.)[^/\s]+$/.exec(value) : null;
  const [, before, name, after] = file ?? /^()([\w ,-]+?)($| [|-] )/.exec(value) ?? [];
  if (!name || !isPlainValue(name) || !wanted.some((each) => (file ? spelled(name).includes(each) : spelled(name) === each))) return null;
  if (isSwapped(element, attribute, name)) return null;
  // "kettle-2.jpg" may be the second picture of this page, or the picture of another.
  const worth = wanted.some((each) => spelled(name).endsWith(each)) ? ONE_PAGE : 1;
  return { text: `[${attribute}${before ? "*" : after ? "^" : ""}="${before}${name}${after}"]`, worth };
}

/**
 * Whether it is the large picture of a gallery, which a click on one of the others replaces in mid-visit.
 * @param {Element} element
 * @param {string} attribute
 * @param {string} name
 */
function isSwapped(element, attribute, name) {
  const around = element.localName === "img" ? (lineOf(element)[3] ?? document.body) : null;
  const others = [...(around?.querySelectorAll("img") ?? [])].filter((each) => each !== element);
  return others.some((each) => each.getAttribute(attribute)?.includes(name));
}

/**
 * Selectors for an element's place in its template, the nearest first, that an attribute's test can follow.
 * @param {Element} element
 * @returns {string[]}
 */
function placesOf(element) {
  if (element === document.body) return ["body"];
  const key = ["property", "name", "hreflang"].find((each) => /^[\w:-]+$/.test(element.getAttribute(each) ?? ""));
  if (key) return [`${element.localName}[${key}="${element.getAttribute(key)}"]`].filter((each) => !PRIVATE.test(each));
  return generations([element]).flatMap(([each]) =>
    optionsOf(each).flatMap(({ text, name, cost }) => (name && cost <= 2.2 ? [each === element ? text : `${text} `] : [])),
  );
}

/**
 * A place that each page of a template fills with its own address or name, such as a title in the head, a form's action
 * or the main picture. Other pages mention this one too, so the place must be the only one of its kind, and no link.
 * @param {Element[]} content
 * @returns {Mark[]}
 */
function ownPlaceMarks(content) {
  const fields = content.flatMap((element) => [...element.querySelectorAll(":scope > input[type=hidden]")]);
  const elements = [...matches("head > :is(meta, link[hreflang])"), document.body, ...content, ...fields];
  let best = null;
  for (const element of elements.filter((each) => each.localName !== "a")) {
    for (const attribute of element.getAttributeNames()) {
      const test = ownAddressTest(element, attribute) ?? ownNameTest(element, attribute);
      if (!test || test.worth <= (best?.worth ?? 0) || !element.matches(test.text)) continue;
      const place = placesOf(element).find((each) => matches(`${each}[${attribute}]`).length === 1);
      if (place) best = { text: `:has(${place}${test.text})`, worth: test.worth };
    }
  }
  return best ? [best] : [];
}

/**
 * What the root and the body call the page.
 * @returns {Mark[]}
 */
function bodyMarks() {
  const marks = [document.documentElement, document.body].flatMap((element) => {
    const lasts = (/** @type {string} */ name) => !fleeting.has(name) && !isGenerated(name.replace(/-\d+$/, ""));
    const classes = [...element.classList].filter((name) => PAGE_CLASS.test(name) && lasts(name) && !isStyling(name) && !isState(name));
    const attributes = element.getAttributeNames().filter((name) => PAGE_ATTRIBUTE.test(name));
    return [
      ...attributes.flatMap((name) => attributeOption("", name, element.getAttribute(name) ?? "") ?? []),
      ...classes.map((name) => ({ text: `.${name}`, name })),
    ].flatMap(({ text, name = "" }) => {
      const worth = /id-\d+$/.test(name) ? ONE_PAGE : isCommon(name) ? 0 : 2;
      return worth ? [{ text: element === document.body ? `:has(body${text})` : text, worth }] : [];
    });
  });
  return marks.sort((a, b) => b.worth - a.worth).slice(0, 1);
}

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
