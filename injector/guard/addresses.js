// The marks by which a page names itself: its address, its title, or a class of its body.

const MOST_NAMESAKES = 40;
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
