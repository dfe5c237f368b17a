// The site's own rules for some elements, at every width and in every state: see variant/origins.py.

/**
 * @typedef {object} SiteRule
 * @property {string} list Its selectors, with nesting resolved.
 * @property {CSSStyleDeclaration} style
 * @property {{url: string, file: string}} sheet
 * @property {string[]} media
 * @property {string} layer
 * @property {string} [scope] The selector of its scope's root.
 * @property {boolean} uncertain Whether a container query or a scope decides where it holds.
 */
/** @typedef {Omit<SiteRule, "style">} RuleContext */

const USER_STATE = /(?<![\\(]|, ):(hover|active|focus-visible|focus-within|focus|disabled|visited)(?![\w-])/g;
const IMPORT = /@import\s*(?:url\()?\s*["']?([^"')\s;]+)[^;]*;/g;
const WIDTH_FEATURE = /\((?:(min|max)-width: ([\d.]+)px|(?:([\d.]+)px ([<>]=?) )?width(?: ([<>]=?) ([\d.]+)px)?)\)/g;
const NO_WIDEST = 100_000;

/**
 * Every rule of the document in the order of the cascade, and its layers from the weakest on.
 * @param {Record<string, string>} foreign The text of each stylesheet that no script may read, by its address.
 */
function orderedRules(foreign) {
  /** @type {SiteRule[]} */
  const rules = [];
  /** @type {Set<string>} */
  const layers = new Set();
  /** @type {(within: RuleContext, name: string) => string} */
  const layerIn = (within, name) => {
    const full = [within.layer, name || `#${layers.size}`].filter(Boolean).join(".");
    full.split(".").forEach((_, i, parts) => layers.add(parts.slice(0, i + 1).join(".")));
    return full;
  };
  /** @type {(list: CSSRuleList, within: RuleContext) => void} */
  const readRules = (list, within) => {
    for (const rule of list) {
      if (rule instanceof CSSStyleRule) {
        const outer = selectorList(within.list).length > 1 ? `:is(${within.list})` : within.list;
        const written = outer ? rule.selectorText.replace(/(?<!\\)&/g, () => outer) : rule.selectorText;
        const own = { ...within, list: within.scope ? written.replace(/:scope\b|(?<!\\)&|^(?=[>+~])/g, () => `:is(${within.scope})`) : written };
        rules.push({ ...own, style: rule.style });
        if (rule.cssRules.length) readRules(rule.cssRules, own);
      } else if (rule instanceof CSSMediaRule) readRules(rule.cssRules, { ...within, media: [...within.media, rule.conditionText] });
      else if (rule instanceof CSSLayerBlockRule) readRules(rule.cssRules, { ...within, layer: layerIn(within, rule.name) });
      else if (rule instanceof CSSLayerStatementRule) for (const name of rule.nameList) layerIn(within, name);
      else if (rule instanceof CSSSupportsRule) readRules(CSS.supports(rule.conditionText) ? rule.cssRules : new CSSStyleSheet().cssRules, within);
      else if (rule instanceof CSSImportRule && rule.styleSheet) {
        readSheet(rule.styleSheet, { ...within, layer: rule.layerName === null ? within.layer : layerIn(within, rule.layerName) });
      } else if (rule instanceof CSSScopeRule) readRules(rule.cssRules, { ...within, scope: rule.start ?? "*", uncertain: true });
      else if (rule instanceof CSSGroupingRule) readRules(rule.cssRules, { ...within, uncertain: true });
      else if (within.list && "style" in rule) rules.push({ ...within, style: /** @type {CSSStyleRule} */ (rule).style });
    }
  };
  /** @type {(url: string, within: RuleContext, trail: string[]) => void} */
  const readCopy = (url, within, trail) => {
    if (!(url in foreign) || trail.includes(url)) return;
    for (const [, next] of foreign[url].matchAll(IMPORT)) readCopy(URL.parse(next, url)?.href ?? "", within, [...trail, url]);
    const copy = new CSSStyleSheet();
    copy.replaceSync(foreign[url].replace(IMPORT, ""));
    readRules(copy.cssRules, { ...within, sheet: { url, file: "" } });
  };
  /** @type {(sheet: CSSStyleSheet, outer: RuleContext) => void} */
  const readSheet = (sheet, outer) => {
    if (sheet.disabled) return;
    const file = (sheet.ownerNode instanceof Element && sheet.ownerNode.getAttribute("data-vite-dev-id")) || "";
    const media = [...outer.media, sheet.media.mediaText].filter((query) => query && query !== "all");
    const within = { ...outer, media, sheet: { url: sheet.href ?? "", file } };
    let list;
    try {
      list = sheet.cssRules;
    } catch {
      return readCopy(sheet.href ?? "", within, []);
    }
    readRules(list, within);
  };
  const ours = new Set(sheets.values());
  for (const sheet of [...document.styleSheets, ...document.adoptedStyleSheets]) {
    if (!ours.has(sheet)) readSheet(sheet, { list: "", sheet: { url: "", file: "" }, media: [], layer: "", uncertain: false });
  }
  /** @type {(outer: string) => string[]} A layer's own rules override those of the layers within it. */
  const inside = (outer) => [...layers].filter((each) => each.replace(/\.?[^.]*$/, "") === outer).flatMap((each) => [...inside(each), each]);
  return { rules, layers: inside("") };
}

/**
 * The ranges of whole widths at which these queries all hold, with all else about the window as it is.
 * @param {string[]} media
 * @returns {number[][]}
 */
function widthsOf(media) {
  const queries = media.map(inPixels);
  const lengths = queries.flatMap((query) => query.match(/[\d.]+(?=px)/g) ?? []).map((each) => Math.floor(Number(each)));
  const starts = [...new Set([0, ...lengths, ...lengths.map((each) => each + 1)])].sort((a, b) => a - b);
  /** @type {(a: number, sign: string | undefined, b: number) => boolean} */
  const compare = (a, sign, b) => !sign || (sign.endsWith("=") && a === b) || (sign[0] === "<" ? a < b : a > b);
  /** @type {(query: string, width: number) => boolean} */
  const holds = (query, width) => {
    const decided = query.replace(WIDTH_FEATURE, (_, end, limit, left, leftSign, rightSign, right) => {
      const met = end
        ? compare(width, end === "min" ? ">=" : "<=", Number(limit))
        : compare(Number(left), leftSign, width) && compare(width, rightSign, Number(right));
      return met ? "(min-width: 0px)" : "(max-width: 0px)";
    });
    return matchMedia(decided).matches;
  };
  /** @type {number[][]} */
  const ranges = [];
  starts.forEach((start, i) => {
    if (!queries.every((query) => holds(query, start))) return;
    const [last, end] = [ranges.at(-1), (starts[i + 1] ?? NO_WIDEST + 1) - 1];
    if (last?.[1] === start - 1) last[1] = end;
    else ranges.push([start, end]);
  });
  return ranges;
}

/**
 * The longhands that a property sets. A logical one counts as the physical one that it is in text from left to right.
 * @param {string} name
 */
function longhandsOf(name) {
  const { style } = document.createElement("i");
  style.setProperty(name, "inherit");
  return [...style].map(physicalName);
}

/** @param {string} name */
function physicalName(name) {
  const sides = { "inline-start": "left", "inline-end": "right", "block-start": "top", "block-end": "bottom" };
  const sizes = { "inline-size": "width", "block-size": "height" };
  return Object.entries({ ...sides, ...sizes }).reduce((now, [from, to]) => (now.startsWith("--") ? now : now.replace(from, to)), name);
}

/**
 * The rules that match any of these elements, at rest or in a state. A rule with a list counts once for each selector.
 * @param {SiteRule[]} rules
 * @param {Element[]} elements
 */
function matchingRules(rules, elements) {
  const classes = new Set(elements.flatMap((element) => [...element.classList].map((name) => CSS.escape(name))));
  return rules.flatMap((rule, order) => {
    const [, first] = /^\.([\w-]+)(?:[:.][^\s,]*)?$/.exec(rule.list) ?? [];
    if (first && !classes.has(first)) return [];
    return (rule.list.includes(",") ? selectorList(rule.list) : [rule.list]).flatMap((selector) => {
      const [, last] = /\.([\w-]+)$/.exec(selector) ?? [];
      if (selector.includes("::") || (last && !selector.includes("\\") && !classes.has(last))) return [];
      const atRest = selector.replace(USER_STATE, ":is(*)");
      const on = elements.filter((element) => element.matches(`:is(${atRest})`));
      const states = [...selector.matchAll(USER_STATE)].map(([, state]) => state);
      return on.length && rule.style.length ? [{ rule, order, selector, atRest, states, on }] : [];
    });
  });
}
