// Looks at a stylesheet on a page that may already have it: see variant/verifier/.

/**
 * The page's own copies of the variant's rules, with the declarations that we took out of them.
 * @type {Map<CSSStyleRule, string>}
 */
const withdrawn = new Map();

/** The parts of a selector that hold only now and then. */
const STATES = /::[\w-]+(\([^()]*\))?(?![^[]*\])|(?<!\(|, )(:(hover|active|disabled|focus(-\w+)?)\b|\[aria-disabled="true"\])(?![^()]* \*)/g;

/** Classes, attributes and pseudo-classes that a theme or a script puts on and takes off. */
const PASSING =
  /^(\.((is|has)-.*|(.*[-_])?(active|open(ed)?|selected|current|shown?|expanded|collapsed|checked|disabled|loading|error|invalid|scrolled|sticky))$|\[(aria-|data-|open|hidden|disabled|class|dir|lang|style)|:)/;
const NAMES = /\.(?:[\w-]|\\.)+|\[[^\]]*\]|:(checked|target|open|popover-open|modal|visited|indeterminate|autofill|placeholder-shown|(user-)?(in)?valid)(?![\w-])/g;
const MOST_TEXTS = 3000;
const MOST_FORCED = 12;

/**
 * @param {CSSStyleSheet | CSSGroupingRule} holder
 * @param {boolean} applies
 * @returns {Generator<{rule: CSSStyleRule, applies: boolean}>}
 */
function* styleRules(holder, applies) {
  let rules;
  try {
    rules = holder.cssRules;
  } catch {
    return; // from another origin
  }
  for (const rule of rules) {
    if (rule instanceof CSSStyleRule) yield { rule, applies };
    if (rule instanceof CSSImportRule && rule.styleSheet) yield* styleRules(rule.styleSheet, applies);
    else if (rule instanceof CSSMediaRule) yield* styleRules(rule, applies && matchMedia(rule.media.mediaText).matches);
    else if (rule instanceof CSSGroupingRule || rule instanceof CSSStyleRule) yield* styleRules(rule, applies);
  }
}

/** @param {string} css */
function rulesOf(css) {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  return [...styleRules(sheet, true)];
}

/**
 * The page's own copies of a stylesheet's rules.
 * @param {string} css
 */
function copiesOf(css) {
  const texts = new Set(rulesOf(css).map(({ rule }) => rule.cssText));
  const theirs = [...document.styleSheets, ...document.adoptedStyleSheets].flatMap((sheet) => [...styleRules(sheet, true)]);
  return theirs.map(({ rule }) => rule).filter((rule) => texts.has(rule.cssText));
}

/**
 * @param {CSSRule | null} rule
 * @returns {string[]}
 */
function queriesAround(rule) {
  return rule ? [...(rule instanceof CSSMediaRule ? [rule.media.mediaText] : []), ...queriesAround(rule.parentRule)] : [];
}

/**
 * The selectors and declarations that the browser drops, but for those that are meant for other browsers.
 * @param {string} css
 */
function invalidIn(css) {
  const plain = css.replace(/("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|\/\*[^]*?\*\//g, "$1");
  const [invalid, open] = /** @type {string[][]} */ ([[], []]);
  for (const [, piece, end] of plain.matchAll(/((?:"[^"\n]*"|'[^'\n]*'|\([^()]*\)|\\.|[^{};])*)([{};]|$)/g)) {
    const text = piece.trim();
    const isOfStyles = open.every((outer) => !/^@(?!media|supports|layer|container|scope)/.test(outer));
    if (text && isOfStyles && !/^@|-(moz|ms|o|webkit)-/.test(text)) {
      const rules = rulesOf(end === "{" ? `a { ${text} {} }` : `a { ${text} }`);
      if (end === "{" ? rules.length < 2 : !open.length || !rules[0]?.rule.style.length) invalid.push(text.slice(0, 80));
    }
    if (end === "{") open.push(text);
    if (end === "}") open.pop();
  }
  return invalid;
}

/**
 * A selector without what holds only in another theme or state, if it matches nothing as it is.
 * @param {string} selector
 * @param {() => string} siteSelectors
 */
function restingOf(selector, siteSelectors) {
  const resting = selector.replace(STATES, ":is(*)");
  if (matches(resting).length || resting.startsWith(":where(:root")) return resting;
  const subject = compoundsOf(resting).at(-1);
  const waking = resting.replace(NAMES, (name) => {
    const awaited = () => !fitsAny(name) && siteSelectors().match(NAMES)?.some((each) => each === name);
    return name !== subject && (PASSING.test(name) || THEME_NAME.test(name) || awaited()) ? ":is(*)" : name;
  });
  return fitsAny(waking) ? waking : resting;
}

/** @param {string} selector */
function fitsAny(selector) {
  return CSS.supports(`selector(${selector})`) && document.querySelector(selector) !== null;
}

/**
 * The elements to put in a state: those of which a stylesheet asks it, and the controls that it reaches.
 * @param {string} css
 * @param {string} reached A selector for all that it changes.
 * @param {number | null} most How many kinds of them, if not the usual number.
 */
function stateful(css, reached, most) {
  const selectors = rulesOf(css).flatMap(({ rule }) => fullSelectors(rule));
  const asked = selectors.flatMap((each) => /^(.*?[^\s>+~(,]):(hover|active|focus)/.exec(each)?.[1] ?? []).filter(fitsAny);
  const controls = matches(`:is(${CONTROLS}):is(${reached}, :is(${reached}) *, :has(> :is(${reached})))`);
  const kinds = new Map();
  for (const element of [...asked.flatMap(matches), ...controls].filter(isVisible)) {
    const kind = [element.localName, element.id, element.className, element.parentElement?.className].join();
    if (!kinds.has(kind)) kinds.set(kind, element);
  }
  return [...kinds.values()].slice(0, most ?? MOST_FORCED).map((element) => idOf(element));
}

/**
 * The texts whose colours a stylesheet changes so that only a photograph can tell whether they are legible.
 * @param {string} css If it is empty, all texts with such colours count.
 * @param {string} reached A selector for all that it changes.
 * @returns {[string, number][]} Each text with its colours, and how many screens down it ends.
 */
function doubtfulTexts(css, reached) {
  const texts = matches(`${reached}, :is(${reached}) *`).filter((each) => [...each.childNodes].some(isInk));
  const read = () => {
    /** @type {Map<Element, {ground: Rgba, opacity: number, picture: string}>} */
    const known = new Map();
    /** @type {(element: Element | null) => {ground: Rgba, opacity: number, picture: string}} */
    const behind = (element) => {
      if (!element) return { ground: [255, 255, 255, 1], opacity: 1, picture: "" };
      const found = known.get(element);
      if (found) return found;
      const [outer, style] = [behind(element.parentElement), getComputedStyle(element)];
      const [fill, own] = [rgba(style.backgroundColor), (style.backgroundImage + style.filter).replaceAll("none", "")];
      const picture = own.slice(0, 200) || (fill[3] < 1 ? outer.picture : "");
      const paint = { ground: over(fill, outer.ground), opacity: outer.opacity * Number(style.opacity), picture };
      known.set(element, paint);
      return paint;
    };
    return texts.slice(0, MOST_TEXTS).map((element) => {
      const { ground, opacity, picture } = behind(element);
      const [r, g, b, alpha] = rgba(getComputedStyle(element).webkitTextFillColor);
      const ink = over([r, g, b, alpha * opacity], ground);
      const [dark, light] = [ink, ground].map(luminanceOf).sort((one, other) => one - other);
      const isDoubtful = (Boolean(picture) || (light + 0.05) / (dark + 0.05) < 4.5) && element.checkVisibility();
      const screens = isDoubtful ? (element.getBoundingClientRect().bottom + scrollY) / innerHeight : 0;
      return /** @type {[string, number]} */ ([[idOf(element), ink, ground, picture].join(), screens]);
    });
  };
  const before = read();
  return whileWearing(css, read).filter(([paint, screens], at) => screens > 0 && (!css || paint !== before[at][0]));
}

/**
 * The declarations that change nothing here, because the site's own rules are stronger.
 * @param {string} css
 * @returns {[string, string[]][]} Selectors, with the properties that lose.
 */
function overruled(css) {
  const forced = new CSSStyleSheet();
  forced.replaceSync(css);
  const own = [...styleRules(forced, true)].map(({ rule, applies }) => {
    const { style } = rule;
    const names = [...style].filter((name) => style.getPropertyValue(name) && !style.getPropertyPriority(name));
    for (const name of names) style.setProperty(name, style.getPropertyValue(name), "important");
    const selector = fullSelectors(rule).join(", ");
    const elements = applies ? matches(selector).filter(isVisible).slice(0, MOST_FORCED) : [];
    return { selector, elements, names: names.filter((name) => !/^(transition|animation)/.test(name)) };
  });
  const read = () => own.map(({ names, elements }) => names.map((name) => elements.map((each) => each.computedStyleMap().get(name)).join()));
  const [without, worn] = [read(), whileWearing(css, read)];
  const wanted = whileWearing(css, () => {
    document.adoptedStyleSheets.push(forced);
    try {
      return read();
    } finally {
      document.adoptedStyleSheets.pop();
    }
  });
  return own.flatMap(({ selector, names }, at) => {
    const lost = names.filter((_, i) => worn[at][i] === without[at][i] && worn[at][i] !== wanted[at][i]);
    return lost.length ? [/** @type {[string, string[]]} */ ([selector, lost])] : [];
  });
}

/** @param {Rgba} colour */
function luminanceOf(colour) {
  const linear = colour.map((channel) => (channel <= 10 ? channel / 3294.6 : ((channel / 255 + 0.055) / 1.055) ** 2.4));
  return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2];
}

/**
 * A Sheet of browser/selector_calls.py.
 * @param {string} css
 */
function readSheet(css) {
  const own = rulesOf(css);
  let theirs = "";
  const siteSelectors = () => (theirs ||= siteStyles().rules.map((rule) => (rule instanceof CSSStyleRule ? rule.selectorText : "")).join());
  const selectors = own.flatMap(({ rule, applies }) =>
    fullSelectors(rule).map((selector) => {
      const resting = restingOf(selector, siteSelectors);
      return { selector, resting, applies, count: matches(resting).length };
    }),
  );
  const properties = [...new Set(own.flatMap(({ rule }) => [...rule.style]))];
  const media = [...new Set(own.flatMap(({ rule }) => queriesAround(rule)))].map(inPixels);
  return { selectors, properties, media, invalid: invalidIn(css) };
}

/**
 * The blocks whose children an optimizer's stylesheet seems meant to move, and the elements that it fixes to the screen.
 * @param {string} css
 */
function guessIntent(css) {
  const own = rulesOf(css).filter(({ applies }) => applies);
  /** @type {(test: (style: CSSStyleDeclaration) => unknown) => Element[]} */
  const styled = (test) => own.flatMap(({ rule }) => (test(rule.style) ? fullSelectors(rule).flatMap(matches) : []));
  const fixed = styled((style) => style.position === "fixed");
  const moved = styled((style) => style.order || style.float || style.flexBasis || style.borderRadius || style.width === "100%");
  return [
    [...new Set([...moved, ...fixed].map((element) => idOf(element.parentElement ?? element)))],
    fixed.flatMap((element) => [element, ...element.querySelectorAll("*")]).map((element) => idOf(element)),
  ];
}

/**
 * Take a stylesheet's rules off the page. Returns whether it has any.
 * @param {string} css
 */
function withdraw(css) {
  for (const rule of copiesOf(css)) withdrawn.set(rule, rule.style.cssText);
  for (const rule of withdrawn.keys()) rule.style.cssText = "";
  return withdrawn.size > 0;
}

/**
 * The text of a stylesheet that no script may touch, without its copies of another's rules. Null if it has none.
 * @param {string} text
 * @param {string} css
 */
function withoutCopies(text, css) {
  const [sheet, texts] = [new CSSStyleSheet(), new Set(rulesOf(css).map(({ rule }) => rule.cssText))];
  // The rest stays as it was written: the browser cannot spell a shorthand with var() of which a part is set again.
  const rest = statementsOf(text).map((statement) => {
    if (!statement.endsWith("}")) return statement;
    sheet.replaceSync(statement);
    const copies = [...styleRules(sheet, true)].filter(({ rule }) => texts.has(rule.cssText));
    for (const { rule } of copies) rule.style.cssText = "";
    return copies.length ? [...sheet.cssRules].map((rule) => rule.cssText).join("\n") : statement;
  });
  return rest.join("") === text ? null : rest.join("");
}

/**
 * A stylesheet's text, cut after each of its outermost rules.
 * @param {string} text
 */
function statementsOf(text) {
  const tokens = /\/\*[^]*?\*\/|"(?:\\[^]|[^"\\\n])*"|'(?:\\[^]|[^'\\\n])*'|url\([^"')]*\)|\\[^]|[{};]/gi;
  const ends = [0];
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(tokens)) {
    depth = Math.max(0, depth + Number(token === "{") - Number(token === "}"));
    if (!depth && (token === "}" || token === ";")) ends.push(index + 1);
  }
  return ends.map((start, at) => text.slice(start, ends[at + 1]));
}

/**
 * Whether two stylesheets give the same values to everything that either of them sets.
 * @param {string[]} texts
 */
function sameEffect(...texts) {
  const set = texts.flatMap(rulesOf).map(({ rule }) => ({ names: [...rule.style], on: matches(rule.selectorText) }));
  try {
    const [first, second] = texts.map((css) => {
      setSheet("trial", css);
      return set.map(({ names, on }) => on.map((each) => each.computedStyleMap()).map((all) => names.map((name) => all.get(name)))).join();
    });
    return first === second;
  } finally {
    setSheet("trial", "");
  }
}

/** Undo `withdraw` and `switchTheme`. */
function reinstate() {
  switchTheme("");
  for (const [rule, declarations] of withdrawn) rule.style.cssText = declarations;
  withdrawn.clear();
}

/** @param {string} text */
function selectorList(text) {
  return splitOutsideBrackets(text, /^,$/).map((part) => part.trim());
}

/**
 * @param {string} selector
 * @param {RegExp} separator Matches one character.
 */
function splitOutsideBrackets(selector, separator) {
  const parts = [""];
  let depth = 0;
  for (const [token] of selector.matchAll(/"(?:\\.|[^"\\])*"|\\[\da-f]{1,6} ?|\\.|[^]/g)) {
    depth += Number(token === "(") - Number(token === ")");
    if (token.length === 1 && separator.test(token) && !depth) parts.push("");
    else parts[parts.length - 1] += token;
  }
  return parts;
}
