// Recognises the elements that a rule was made for by their words. A record holds only a digest of those.

/** How many ancestors' words may be needed to tell an element from its twins, such as one "Choose" from the others. */
const MOST_CONTEXT = 3;
const MOST_RECORDED = 3;
/** The comment of an edit whose first rule is for the element that it quotes. */
const NAMES_ITS_ELEMENT = /^ (?:Enlarge|Reduce|Widen|Set|Fill|Outline) (?:the )?"([^"]+)"/;

/**
 * @param {Element} element
 * @param {number} context How many generations up the words are read.
 */
function wordsDigest(element, context) {
  let outer = element;
  for (let up = 0; up < context; up++) outer = outer.parentElement ?? outer;
  /** @type {(each: Element) => string} */
  const read = (each) => {
    const label = ["alt", "placeholder", "aria-label"].map((name) => each.getAttribute(name)).find(Boolean);
    return (each.textContent.slice(0, 2000).replace(/\s+/g, "") || label || "").slice(0, 200);
  };
  return digest(`${read(element)}\n${context ? read(outer) : ""}`);
}

/**
 * Such as "1 p.1k3x9a": the number of elements, then for some of them the tag and the digest. Each dot after the first
 * is a generation of context.
 * @param {Element[]} elements
 */
function recordOf(elements) {
  const own = new Set(elements);
  const entries = elements.slice(0, MOST_RECORDED).map((element) => {
    let twins = matches(tagOf(element)).filter((each) => !own.has(each));
    for (let context = 0; context <= MOST_CONTEXT; context++) {
      const words = wordsDigest(element, context);
      twins = twins.filter((each) => wordsDigest(each, context) === words);
      if (!twins.length) return `${tagOf(element)}${".".repeat(context + 1)}${words}`;
    }
    return `${tagOf(element)}.${wordsDigest(element, 0)}`;
  });
  return [elements.length, ...new Set(entries.map((entry) => entry.replace("*", "any")))].join(" ");
}

/** @typedef {{selector: string, on: number, meant: number | null}} Stray A rule on another element than its own. */

/**
 * What a rule matches that it was not made for. An element whose words were merely rewritten is still the same one.
 * @param {Element[]} matched
 * @param {string} record
 * @returns {{on: Element, meant?: Element} | null}
 */
function strayByRecord(matched, record) {
  const [count, ...entries] = record.trim().split(" ");
  const made = entries.flatMap((entry) => {
    const [, tag, dots, words] = /^([a-z][a-z\d-]*)(\.{0,4})([a-z\d]*)$/.exec(entry) ?? [];
    /** @type {(element: Element) => boolean} */
    const fits = (element) => Boolean(dots) && wordsDigest(element, dots.length - 1) === words;
    return tag ? [{ tag: tag === "any" ? "*" : tag, fits }] : [];
  });
  const strangers = matched.filter((element) => !made.some(({ fits }) => fits(element)));
  if (!made.length || !matched.length) return null;
  for (const { tag, fits } of strangers.length ? made : []) {
    const meant = !matched.some(fits) && matches(tag).find((each) => fits(each) && each.checkVisibility());
    if (meant && !matched.some((each) => each.contains(meant) || meant.contains(each))) return { on: strangers[0], meant };
  }
  if (count !== "1") return null;
  if (matched.length > 1) return { on: strangers[0] ?? matched[1] };
  return strangers.length && !strangers[0].matches(made[0].tag) ? { on: strangers[0] } : null;
}

/**
 * The same for a rule without a record, from the words that its comment quotes.
 * @param {Element[]} matched
 * @param {string} quoted
 * @returns {{on: Element, meant: Element} | null}
 */
function strayByWords(matched, quoted) {
  const plain = (/** @type {string} */ text) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  const words = plain(quoted);
  if (!words || !matched.length || matched.some((each) => plain(each.textContent + wordsOf(each)).includes(words))) return null;
  const meant = matches(tagOf(matched[0])).findLast((each) => plain(each.textContent).startsWith(words));
  return meant && !matched.some((each) => meant.contains(each)) ? { on: matched[0], meant } : null;
}

/**
 * The rules of a stylesheet that apply now, and to other elements than they were made for.
 * @param {string} css
 * @returns {Stray[]}
 */
function strayRules(css) {
  // The browser drops comments, so each becomes a rule that points to its text.
  /** @type {string[]} */
  const comments = [];
  const marked = css.replace(/"(?:\\.|[^"\\\n])*"|\/\*([^]*?)\*\//g, (all, comment) =>
    comment === undefined ? all : `#vflow-comment-${comments.push(comment) - 1} {}`,
  );
  const strays = [];
  let above = "";
  for (const { rule, applies } of rulesOf(marked)) {
    const comment = comments[Number(/^#vflow-comment-(\d+)$/.exec(rule.selectorText)?.[1])];
    const record = /^ made for: (.*)/.exec(above)?.[1];
    const words = rule.selectorText.includes(":nth-") && NAMES_ITS_ELEMENT.exec(above)?.[1];
    above = comment ?? "";
    const matched = applies ? matches(rule.selectorText) : [];
    const stray = record ? strayByRecord(matched, record) : words ? strayByWords(matched, words) : null;
    if (stray) strays.push({ selector: rule.selectorText, on: idOf(stray.on), meant: stray.meant ? idOf(stray.meant) : null });
  }
  return strays;
}
