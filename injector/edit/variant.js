// Looks at a stylesheet on a page that may already have it: see variant/verifier/.

/**
 * The page's own copies of the variant's rules, with the declarations that we took out of them.
 * @type {Map<CSSStyleRule, string>}
 */
const withdrawn = new Map();

/** The parts of a selector that hold only now and then. */
const STATES = /::[\w-]+(\([^()]*\))?(?![^[]*\])|(?<!\(|, )(:(hover|active|disabled|focus(-\w+)?)\b|\[aria-disabled="true"\])(?![^()]* \*)/g;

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
 * A Sheet of browser/selector_calls.py.
 * @param {string} css
 */
function readSheet(css) {
  const own = rulesOf(css);
  const selectors = own.flatMap(({ rule, applies }) =>
    fullSelectors(rule).map((selector) => {
      const resting = selector.replace(STATES, ":is(*)");
      return { selector, resting, applies, count: matches(resting).length };
    }),
  );
  const properties = [...new Set(own.flatMap(({ rule }) => [...rule.style]))];
  const media = [...new Set(own.flatMap(({ rule }) => queriesAround(rule)))].map(inPixels);
  return { onPage: copiesOf(css).length > 0, selectors, properties, media, invalid: invalidIn(css) };
}

/**
 * The blocks whose children a stylesheet seems meant to move, and the elements that it fixes to the screen.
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
 * Take a stylesheet's rules off the page, if it has them.
 * @param {string} css
 */
function withdraw(css) {
  for (const rule of copiesOf(css)) withdrawn.set(rule, rule.style.cssText);
  for (const rule of withdrawn.keys()) rule.style.cssText = "";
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
