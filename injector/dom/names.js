// The names that an element answers to, and which of them will still be there tomorrow.

/**
 * @typedef {object} Option A compound selector.
 * @property {string} text
 * @property {number} cost Cheaper is more durable.
 * @property {string} [name] The words in it that say what the element is. A mere tag has none.
 */

// Baselines store addresses that are made with these three and with `isGenerated`. Widen `isStyling` instead.
const SAFE_NAME = /^[\w:/.%[\]-]{1,48}$/;
const STATE =
  /(^|[-_])(active|show|shown|open|opened|selected|current|hover|focus|focused|visible|loaded|ready|disabled|checked|collapsed|expanded|animated?|init|initialized|scrolled|shrink|unread|dirty|pristine|touched|untouched|valid|invalid|dark|light)$|^(is|has|js|no|ng)-/;
const UTILITY =
  /[:/[]|^-?([mp][trblxyse]?|[wh]|d|g[xy]?|z|col|row|gap|text|font|f[sw]|bg|border|rounded|shadow|flex|grid|items|justify|align|self|leading|tracking|float|order|offset|space|min|max|top|left|right|bottom|overflow|opacity|position|duration|ease|transition|outline)(-|$)|^(relative|absolute|fixed|block|inline|inline-block|hidden|uppercase|clearfix|container|container-fluid)$/;

const MORE_STATES =
  /(^|[-_])(closed|hidden|loading|lazyloaded|pressed|playing|paused|stuck|entered|inview|in-view|invisible|error|empty|on|off)$|[a-z](Active|Open|Selected|Current|Disabled|Visible|Hidden)$|^(is|has)[A-Z_]|^(aos|swiper-slide|slick|was|logged)-|^(in|fade|wow|lazy|lazyload)$/;
const MORE_UTILITIES = [
  /^-?(size|inset|start|end|basis|grow|shrink|aspect|columns|object|ring|divide|from|via|to|fill|stroke|blur|backdrop|scale|rotate|translate|skew|origin|delay|animate|cursor|select|indent|decoration|underline|accent|line-clamp|lh|fst|vh|vw|display|elevation|opacity|pull|push|hidden|visible|sticky|fixed|inline|ratio|span)-(\d|[xytblr]-|(px|full|auto|none|xs|sm|md|lg|\d?xl|top|bottom|left|right|center|cover|contain|square|video|pointer|flex|grid|block|base|italic|white|black|current|transparent|blur|offset|inset)\b|[a-z]+-\d+$)/,
  /^(whitespace|break|pointer-events|place|user-select|will-change|mix-blend|drop-shadow|auto-rows|auto-cols|snap|tw|u|container|link-underline|fa[srlbd]?|bi|ti|mdi|glyphicon)-/,
  /^content-(center|start|end|between|around|evenly)$|^list-(none|disc|decimal|inside|unstyled|inline)$|^img-(fluid|responsive)$|-(xs|sm|md|lg|\d?xl|xxl)(-\d+)?$/,
  /^(static|sticky|isolate|grow|shrink|truncate|italic|underline|lowercase|capitalize|antialiased|transform|filter|ring|blur|contents|group|peer|sr-only|visually-hidden|small|center|centered|bold|muted|[hv]stack|h[1-6]|fa[srlbd]?|btn-block|odd|even|first|last)$/,
  /^[mp][trblxyhva]?\d|-auto$|[.%!@()#]/,
];

/** How build tools name the classes of a CSS module. Each group is a part that a rebuild leaves alone. */
const MODULE_NAMES = [
  /^([a-z][\w-]*-module__)[\w-]{6}(__[a-z][\w-]*)$/i, // Turbopack
  /^([a-z][\w-]*-module(?:--|__)[a-z][\w-]*?(?:--|___?))[\w-]{5,8}$/i, // Gatsby, webpack
  /^([a-z][a-z\d-]*__?[a-z][\w-]*?___?)[\w-]{5}$/i, // Next.js, Create React App
  /^(_[a-z][\w-]*_)[a-z\d]{5}_\d+$/i, // Vite
  /^([a-z]\w*__\w+-)sc-[\w-]+$/i, // styled-components
];
/** The same, for names that only a jumbled last or first word tells from an ordinary class. */
const HASHED_NAMES = [/^(?<stem>[a-z][\w-]{2,}?(?:_+|-+))(?<hash>[a-z\d]{4,8})$/i, /^(?<hash>\w{6})(?<stem>_[a-z][\w-]{2,})$/i];
const MEANINGLESS_STEM = /^(css|jsx|jss|svelte|astro|emotion|styled|style|radix|headlessui|react-aria|mui|ng)[-_]+$/i;

const SAFE_VALUE = /^[\w #/.:,-]{1,60}$/;
const TEST_ATTRIBUTE = /^data-(testid|test-id|test|cy|qa)$/;
const PLAIN_ATTRIBUTES = ["name", "aria-label", "type", "role", "alt", "for", "itemprop"];
const PASSING_DATA =
  /^data-(v|astro|react\w*|radix|headlessui|svelte|aos|bs|n|sal|wow|swiper|slick|framer|sentry|gtm|vflow)(-|$)|(^|-)(state|status|index|i|key|pos|position|order|count|value|theme|mode|scheme|size|color|variant|align|side|placement|orientation|toggle|dismiss|delay|duration|animation|src|srcset|time|date|price|version|lang|locale|experiment|original-title|highlighted)$/;
const PRIVATE = /token|secret|csrf|xsrf|nonce|auth|session|sig|pass|key|jwt|user|e-?mail|account|customer|visitor|owner|member|[su]id$/i;
const PUBLIC_PARAMETER = /^(plan|tier|package|product|category|tab|type|view|billing|period|page)=[a-z][a-z-]{0,19}$/;
const LANDMARKS = /^(header|nav|footer|aside|form|article|section|table|h[2-6])$/;
/** Words that any page of a site may use, and use again tomorrow. */
const COMMON_WORD =
  /^(app|root|next|nuxt|site|page|layout|main|content|contents|body|wrap|wrapper|container|inner|outer|section|block|box|panel|card|item|items|list|group|row|col|column|grid|cell|header|head|footer|hero|banner|top|left|right|title|subtitle|pretitle|heading|headline|text|copy|lead|intro|desc|description|label|link|btn|button|cta|action|actions|primary|secondary|default|outline|icon|img|image|photo|media|avatar|badge|tag|nav|menu|dropdown|toggle|breadcrumb|breadcrumbs|crumbs|form|control|input|field|entry|module|styles?|data|id|testid|\d*)$/;

/**
 * Names that differed between two loads of the page.
 * @type {Set<string>}
 */
let fleeting = new Set();
/** @type {Map<Element, Option[]>} */
const knownOptions = new Map();

/**
 * Whether a name looks made by a build tool or at run time.
 * @param {string} name
 */
function isGenerated(name) {
  if (fleeting.has(name)) return true;
  if (
    /^(css|sc|jsx|jss|svelte|astro|emotion|styled|makeStyles|radix|headlessui|react-aria|mui|apexcharts\w+)[-\d]|^(ember|jss|yui_|ext-gen)\d|^[:_]|\d{4}|\bundefined\b|-sticky-wrapper$/.test(
      name,
    )
  )
    return true;
  return name.split(/[-_:/.]+/).some((word) => {
    const mixed = word.length >= 5 && /\d[a-z]/i.test(word) && /[a-z]\d|^\d/i.test(word);
    const jumbled =
      word.length >= 5 &&
      word.length <= 8 &&
      /[a-z]/.test(word) &&
      (word.match(/[A-Z]/g) ?? []).length >= word.length / 3 &&
      !/^([A-Z]?[a-z]{2,})+[A-Z]*$/.test(word);
    return mixed || jumbled || /^[a-z]\d[a-z\d]{4,}$/.test(word);
  });
}

/** @param {string} name */
function isState(name) {
  return STATE.test(name) || MORE_STATES.test(name);
}

/**
 * Whether a class says how an element looks, not what it is.
 * @param {string} name
 */
function isStyling(name) {
  return UTILITY.test(name) || MORE_UTILITIES.some((pattern) => pattern.test(name));
}

/** @param {string} name */
function wordsInName(name) {
  return name.split(/[^a-zA-Z\d]+|(?<=[a-z])(?=[A-Z])/).flatMap((word) => (word ? [word.toLowerCase()] : []));
}

/** @param {string} name */
function isCommon(name) {
  return wordsInName(name).every((word) => COMMON_WORD.test(word));
}

/**
 * Whether an option is a name that no other element is likely to be given.
 * @param {Option} option
 */
function isTelling({ text, name }) {
  return name !== undefined && (text === name || !isCommon(name));
}

/**
 * The parts of a CSS module's class that a rebuild leaves alone; none for any other class.
 * @param {string} name
 * @returns {string[]}
 */
function stemsOf(name) {
  for (const pattern of MODULE_NAMES) {
    const stems = pattern.exec(name)?.slice(1);
    // "card__title__large" is somebody's own name.
    if (stems && !/^[a-z-]+(__[a-z-]+)+$/.test(name)) return stems;
  }
  for (const pattern of HASHED_NAMES) {
    const { stem, hash } = pattern.exec(name)?.groups ?? {};
    if (!stem || MEANINGLESS_STEM.test(stem) || isGenerated(stem.replace(/^_/, ""))) continue;
    if (isGenerated(hash) || (name.at(-5) === "_" && /\d[a-zA-Z]|[a-z\d][A-Z]|[A-Z]\d/.test(hash))) return [stem];
  }
  return [];
}

/**
 * Whether the value of an attribute is a few plain words, which no token or secret is.
 * @param {string} value
 */
function isPlainValue(value) {
  const words = value.split(/[ #,]+/);
  const mayBeToken = /[a-z\d]{20}|[b-df-hj-np-tv-xz]{7}|\/(reset|invite|verify|confirm|unsubscribe|share)[\w-]*\/\w/i.test(value);
  return SAFE_VALUE.test(value) && /[a-z]/i.test(value) && !mayBeToken && !words.some(isGenerated);
}

/**
 * @param {string} name
 * @returns {Option | null}
 */
function classOption(name) {
  const stems = stemsOf(name);
  if (stems.length) {
    const words = stems.join("").replace(/^[-_]+|[-_]+$/g, "");
    return isState(words) ? null : { text: stems.map((stem) => `[class*="${stem}"]`).join(""), cost: 2.2, name: words };
  }
  const lasts = /^[a-z]/i.test(name) && SAFE_NAME.test(name) && !isGenerated(name);
  return lasts && !isState(name) && !isStyling(name) ? { text: `.${CSS.escape(name)}`, cost: 2, name } : null;
}

/**
 * An attribute selector for a link, without the host that serves the page today or a query that may be private.
 * @param {string} href
 */
function linkTest(href) {
  const own = href.startsWith(`${location.origin}/`);
  const [path, query] = (own ? href.slice(location.origin.length) : href).split(/\?(.*)/s);
  if (/^(?!https?:)\w+:/.test(path) || !(isPlainValue(path) || (path === "/" && !own))) return null;
  if (query === undefined || query.split("&").every((each) => PUBLIC_PARAMETER.test(each)))
    return `[href${own ? "$" : ""}="${path}${query === undefined ? "" : `?${query}`}"]`;
  return `[href${own ? "*" : "^"}="${path}?"]`;
}

/**
 * @param {string} tag
 * @param {string} attribute
 * @param {string} value
 * @returns {Option | null}
 */
function attributeOption(tag, attribute, value) {
  if (attribute === "id") {
    if (!SAFE_NAME.test(value) || isGenerated(value) || /[a-z\d]{24}/i.test(value)) return null;
    return { text: /^[a-z]/i.test(value) ? `#${CSS.escape(value)}` : `[id="${value}"]`, cost: 1, name: value };
  }
  if (attribute === "href") {
    const test = linkTest(value);
    return test ? { text: tag + test, cost: 2.6, name: test.slice(5) } : null;
  }
  const isData = /^data-[a-z-]+$/.test(attribute);
  if (!isData && !PLAIN_ATTRIBUTES.includes(attribute)) return null;
  const text = `[${attribute}="${value}"]`;
  if (TEST_ATTRIBUTE.test(attribute)) return isPlainValue(value) ? { text, cost: 1.2, name: value } : null;
  if (isData) {
    if (PASSING_DATA.test(attribute) || PRIVATE.test(attribute) || isState(attribute)) return null;
    if (!value) return { text: `[${attribute}]`, cost: 2.4, name: attribute };
    const named = isPlainValue(value) && /^[\w-]{1,32}$/.test(value) && !/^(true|false|yes|no)$/.test(value);
    return named && !isState(value) ? { text, cost: 1.8, name: value } : null;
  }
  // A label with a number in it counts something.
  if (!isPlainValue(value) || (attribute === "aria-label" && /\d/.test(value))) return null;
  if (/^(type|role)$/.test(attribute) && /^(button|text|presentation|none|group|img)$/.test(value)) return null;
  return { text: tag + text, cost: /^(aria-label|alt)$/.test(attribute) ? 3.5 : 2.9, name: value };
}

/** @param {Element} element */
function tagOf(element) {
  return /^[a-z][a-z\d-]*$/.test(element.localName) ? element.localName : "*";
}

/**
 * The compound selectors that an element answers to, cheapest first.
 * @param {Element} element
 * @returns {Option[]}
 */
function optionsOf(element) {
  const known = knownOptions.get(element);
  if (known) return known;
  const tag = tagOf(element);
  /** @type {Option[]} */
  const options = [
    /^(main|h1)$|-/.test(tag)
      ? { text: tag, cost: 2.1, name: tag }
      : { text: tag, cost: LANDMARKS.test(tag) ? 3 : /^(div|span|\*)$/.test(tag) ? 6 : 4 },
  ];
  for (const attribute of element.getAttributeNames()) {
    const option = attributeOption(tag, attribute, element.getAttribute(attribute) ?? "");
    if (option && !fleeting.has(option.text)) options.push(option);
  }
  const classes = [...element.classList].flatMap((name) => classOption(name) ?? []);
  for (const [i, { text, cost, name }] of classes.entries()) {
    options.push({ text, cost, name }, { text: tag + text, cost: cost + 0.4, name });
    for (const other of classes.slice(i + 1, 3))
      options.push({ text: text + other.text, cost: cost + 0.8, name: `${name} ${other.name}` });
  }
  knownOptions.set(element, options);
  return options.sort((a, b) => a.cost - b.cost);
}

/** Every id, class and attribute on the page that a selector might use. */
function namesInUse() {
  /** @type {Set<string>} */
  const names = new Set();
  const seen = new Set();
  for (const element of document.querySelectorAll("*")) {
    for (const name of element.classList) names.add(name);
    for (const attribute of element.getAttributeNames()) {
      if (attribute === "class") continue;
      const [tag, value] = [tagOf(element), element.getAttribute(attribute) ?? ""];
      if (attribute === "id") names.add(value);
      else if (value.length < 2000 && seen.size < seen.add(`${tag} ${attribute} ${value}`).size)
        names.add(attributeOption(tag, attribute, value)?.text ?? "");
    }
  }
  return [...names];
}

/**
 * A selector of the user's in plain spelling, if it rests on lasting names alone and ends in one.
 * @param {string} given
 * @returns {string | null}
 */
function soundSelector(given) {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`${given} {}`);
  const [rule] = sheet.cssRules;
  if (sheet.cssRules.length !== 1 || !(rule instanceof CSSStyleRule)) return null;
  const text = rule.selectorText;
  const tokens = text.match(/[#.]?[a-z][\w-]*|\[[a-z-]+(?:[*^$]?="[^"\\]*")?\]| > | /gi) ?? [];
  /** @type {(token: string) => boolean} */
  const lasts = (token) => {
    if (token[0] === ".") return classOption(token.slice(1))?.text === token;
    if (token[0] === "#") return Boolean(attributeOption("", "id", token.slice(1)));
    const [, attribute, value = ""] = /^\[([a-z-]+)(?:.?="(.*)")?\]$/i.exec(token) ?? [];
    if (!attribute) return !/^(html|body)$/.test(token);
    if (attribute === "class") return /^[\w-]+$/.test(value) && !isGenerated(value.replace(/^_/, "")) && !isStyling(value);
    const option = attributeOption("", attribute, value);
    return option !== null && option.text.includes(value) && !fleeting.has(option.text);
  };
  const last = tokens.slice(tokens.findLastIndex((token) => token[0] === " ") + 1);
  const named = last.some((token) => /^[#.[]|^(main|h1)$/.test(token));
  return tokens.join("") === text && named && tokens.every(lasts) ? text : null;
}
