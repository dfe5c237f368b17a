// Tells elements from their siblings, in a way that stops matching before it would match one of those.
//
// A position is counted from both ends, so it fails when a sibling of the same tag comes or goes. It also comes with
// features that those siblings lack, so it fails when they change places.

/** @typedef {Option & {halves?: string[]}} Step `halves` are its features without its position, and the reverse. */

/** How many of an element's descendants are searched for a feature. */
const SEARCHED_INSIDE = 80;
const MOST_FEATURES = 3;
const DETAIL = /^(id|href|for|alt|title|value|datetime|fill|stroke|d|points|data-([a-z]+-)?(id|sku|price|value|name|slug))$/;

/**
 * An element's place among the siblings with its tag, from the first and from the last.
 * @param {Element} element
 */
function placeOf(element) {
  const tag = element.localName;
  return /** @type {const} */ (["previousElementSibling", "nextElementSibling"]).map((way) => {
    let place = 1;
    for (let each = element[way]; each; each = each[way]) if (each.localName === tag) place++;
    return place;
  });
}

/**
 * @param {number[]} place From the first and from the last.
 * @param {"of-type" | "child"} among
 */
function pinned([first, last], among) {
  if (first === 1 && last === 1) return `:only-${among}`;
  return (first > 1 ? `:nth-${among}(${first})` : `:first-${among}`) + (last > 1 ? `:nth-last-${among}(${last})` : `:last-${among}`);
}

/**
 * @param {Element[]} elements
 * @returns {Option[]} Those that all of them answer to, cheapest first.
 */
function sharedOptions(elements) {
  if (elements.length === 1) return optionsOf(elements[0]);
  return optionsOf(elements[0]).filter(({ text }) => elements.every((element) => element.matches(text)));
}

/** @param {Element[]} elements */
function parentsOf(elements) {
  return [...new Set(elements.flatMap((element) => element.parentElement ?? []))];
}

/**
 * The first descendants that may show.
 * @param {Element} element
 */
function insideOf(element) {
  const found = [];
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_ELEMENT, (node) =>
    /** @type {Element} */ (node).matches("script, style, input[type=hidden]") ? NodeFilter.FILTER_REJECT : NodeFilter.FILTER_ACCEPT,
  );
  while (found.length < SEARCHED_INSIDE && walker.nextNode()) found.push(/** @type {Element} */ (walker.currentNode));
  return found;
}

/**
 * Names as they can follow a tag.
 * @param {Element} element
 * @returns {Option[]}
 */
function ownNames(element) {
  return optionsOf(element).flatMap(({ text, cost, name }) => {
    const bare = text.replace(/^[a-z\d*-]+/, "");
    return name && /^(\.[\w-]+|#.+|\[[^\]]+\])$/.test(bare) ? [{ text: bare, cost, name }] : [];
  });
}

/**
 * Details that never name an element, but may confirm that it is in its place: a number, a picture, a style.
 * @param {Element} element
 */
function detailsOf(element) {
  /** @type {(text: string) => boolean} */
  const isHarmless = (text) => /^[\w #%(),./:$-]{1,72}$/.test(text) && !/[a-z\d]{16}|(?=[a-z]*\d+[a-z]|[a-z]*\d{4})[a-z\d]{9}/i.test(text);
  const attributes = element.getAttributeNames().flatMap((name) => {
    const value = element.getAttribute(name) ?? "";
    const file = /^(?!data:)[^?]*?([\w.-]+)$/.exec(value)?.[1] ?? "";
    if (name === "src") return isHarmless(file) ? [`[src$="${file}"]`] : [];
    const tells = DETAIL.test(name) && !PRIVATE.test(name) && !isState(name) && !element.matches("input:not([type=radio])");
    return (tells || name === "placeholder") && isHarmless(value) && !fleeting.has(value) ? [`[${name}="${value}"]`] : [];
  });
  const classes = [...element.classList].filter(
    (name) => /^[a-z]/i.test(name) && SAFE_NAME.test(name) && isStyling(name) && !isGenerated(name) && !isState(name) && !stemsOf(name).length,
  );
  const styles = (element.getAttribute("style") ?? "").split(";").map((each) => each.trim());
  const still = styles.filter((each) => isHarmless(each) && !/^(opacity|transform|visibility|display|anim|trans)/.test(each));
  const picture = /url\([^?)]*?([\w.-]+)["']?\)/.exec(element.getAttribute("style") ?? "")?.[1] ?? "";
  if (isHarmless(picture)) still.push(picture);
  return [...attributes, ...classes.map((name) => `.${CSS.escape(name)}`), ...still.map((style) => `[style*="${style}"]`)];
}

/**
 * What an element has or lacks that its rivals might not, the most meaningful first.
 * @param {Element} element
 * @param {Element[]} rivals
 * @returns {Generator<Option[]>}
 */
function* featuresOf(element, rivals) {
  /** @type {(texts: string[], cost: number) => Option[]} */
  const priced = (texts, cost) => [...new Set(texts)].map((text) => ({ text, cost }));
  const inside = insideOf(element);
  const few = rivals.slice(0, 12);
  /** @type {(within: Element[]) => string[]} */
  const holding = (within) => {
    const named = within.flatMap((each) => optionsOf(each).filter(({ name }) => name)).sort((a, b) => a.cost - b.cost);
    return [...named.map(({ text }) => text), ...within.map(tagOf)].map((text) => `:has(${text})`);
  };
  yield priced(ownNames(element).map(({ text }) => text), 0.5);
  yield priced(holding(inside), 1.5);
  yield priced(few.flatMap(ownNames).map(({ text }) => `:not(${text})`), 1.5);
  yield priced(holding(few.flatMap(insideOf)).map((text) => `:not(${text})`), 2);
  /** @type {(each: Element) => string} */
  const placed = (each) => {
    const [parent, all] = [each.parentElement ?? element, [...(each.parentElement?.children ?? [])]];
    const place = pinned([all.indexOf(each) + 1, all.length - all.indexOf(each)], "child");
    return `${parent === element ? "" : `${tagOf(parent)} `}> ${tagOf(each)}${place}`;
  };
  yield priced(inside.map((each) => `:has(${placed(each)})`), 3);
  yield priced([...detailsOf(element), ...inside.flatMap(detailsOf).map((text) => `:has(${text})`)], 4);
  yield priced(few.flatMap(detailsOf).map((text) => `:not(${text})`), 4);
  // Such as a tick in the fourth row, where the rivals have a cross.
  const spotted = inside.flatMap((each) => {
    const texts = each.parentElement === element ? [] : [...ownNames(each).map(({ text }) => text), ...detailsOf(each)];
    return texts.map((text) => `:has(${placed(each.parentElement ?? element)} > ${text})`);
  });
  yield priced(spotted, 5);
  yield priced(few.flatMap(insideOf).flatMap(detailsOf).map((text) => `:not(:has(${text}))`), 5);
}

/**
 * Features that all the elements have, and that no rival has all of.
 * @param {Element[]} elements
 * @param {Element[]} rivals
 * @returns {Option | null} Null if nothing but their words tells them apart.
 */
function featuresAgainst(elements, rivals) {
  if (!rivals.length) return { text: "", cost: 0 };
  /** @type {(Option & {left: Set<Element>})[]} */
  const partial = [];
  for (const features of featuresOf(elements[0], rivals)) {
    for (const { text, cost } of features) {
      if (!elements.every((element) => element.matches(text))) continue;
      const left = new Set(rivals.filter((rival) => rival.matches(text)));
      if (!left.size) return { text, cost };
      if (left.size < rivals.length) partial.push({ text, cost, left });
    }
  }
  const found = { text: "", cost: 0 };
  for (let left = new Set(rivals), used = 0; partial.length && used < MOST_FEATURES; used++) {
    const best = partial.reduce((a, b) => (b.left.intersection(left).size < a.left.intersection(left).size ? b : a));
    left = best.left.intersection(left);
    Object.assign(found, { text: found.text + best.text, cost: found.cost + best.cost });
    if (!left.size) return found;
  }
  return null;
}

/**
 * A compound selector that, among the children of their parents, matches just these elements.
 * @param {Element[]} elements
 * @param {Namer} namer If it is strict, the selector must fail when siblings change.
 * @returns {Step | null}
 */
function amongSiblings(elements, { strict, find, findIn, placeIsMeant }) {
  const [own, parents, options] = [new Set(elements), parentsOf(elements), sharedOptions(elements)];
  /** @type {(selector: string) => boolean} */
  const hasRival = (selector) => parents.some((parent) => findIn(parent, `:scope > :is(${selector})`).some((each) => !own.has(each)));
  const telling = options.find(({ text, name }) => (name || !strict) && !hasRival(text));
  if (telling) return telling;
  const tag = tagOf(elements[0]);
  if (tag === "*" || elements.some((element) => element.localName !== tag)) return null;
  if (elements.length > parents.length && !hasRival(tag)) return wholeList(elements);

  const place = placeOf(elements[0]);
  const inOnePlace = elements.slice(1).every((element) => String(placeOf(element)) === String(place));
  const name = options.find((each) => each.name && /^[.[]/.test(each.text))?.text ?? "";
  if (!strict) return inOnePlace ? { text: `${tag}${name}:nth-of-type(${place[0]})`, cost: 7 } : null;

  const rivals = parents.flatMap((parent) => findIn(parent, `:scope > ${tag}`)).filter((each) => !own.has(each));
  const [held] = heldNames(elements, find);
  if (held) return { text: `${name || tag}:has(${held.name.text})`, cost: 2 + held.name.cost / 2 };
  const alike = rivals.filter((rival) => rival.matches(tag + name));
  const placeWillDo = () => (placeIsMeant && inOnePlace) || alike.every(isWaiting);
  const features = featuresAgainst(elements, alike) ?? (placeWillDo() ? { text: "", cost: 8 } : null);
  if (!features) return null;
  const [text, cost] = [tag + name + features.text, (rivals.length ? 5 : 4) + features.cost];
  const marked = Boolean(name) || /^(?!:not)./.test(features.text);
  // Several places cannot be counted from both ends. One will do, given a mark that a new sibling would not have.
  const pin = inOnePlace ? pinned(place, "of-type") : marked && rangeOf(elements, rivals);
  // All but the marked ones: a new sibling without that mark is one of them.
  if (!pin && elements.length > parents.length && features.text.startsWith(":not")) return { text, cost };
  return pin ? { text: text + pin, cost, halves: marked ? [text, tag + pin] : undefined } : null;
}

/**
 * Whether an element is out of sight until its turn comes, as a further slide or a closed panel is.
 * @param {Element} element
 */
function isWaiting(element) {
  return !isVisible(element) || !isExposed(element, 2);
}

/**
 * All the siblings of one tag. A new one joins them if it is an item too, or is built as they are. Otherwise they are
 * counted.
 * @param {Element[]} elements
 * @returns {Option | null}
 */
function wholeList(elements) {
  const tag = tagOf(elements[0]);
  if (/^(li|tr|td|th|dt|dd|option)$/.test(tag)) return { text: tag, cost: 3 };
  const tests = [...elements[0].children].map((child) => `${tag}:has(> ${optionsOf(child)[0].text})`);
  const built = tests.find((test) => elements.every((element) => element.matches(test)));
  if (built) return { text: built, cost: 4 };
  const [first, last] = placeOf(elements[0]);
  const start = tag + pinned([1, first + last - 1], "of-type");
  const text = `${tag}:is(${start}, ${start} ~ *)`;
  return elements.every((element) => element.matches(text)) ? { text, cost: 6 } : null;
}

/**
 * The places that the elements take and no rival does, counted from the first or from the last.
 * @param {Element[]} elements
 * @param {Element[]} rivals
 */
function rangeOf(elements, rivals) {
  const places = elements.map(placeOf);
  const ranges = [":nth-of-type", ":nth-last-of-type"].map((nth, end) => {
    const counts = places.map((place) => place[end]);
    const [least, most] = [Math.min(...counts), Math.max(...counts)];
    return least === most ? `${nth}(${most})` : `${least > 1 ? `${nth}(n+${least})` : ""}${nth}(-n+${most})`;
  });
  return ranges.sort((a, b) => a.length - b.length).find((range) => !rivals.some((rival) => rival.matches(range)));
}

/**
 * The names that are found inside each of the elements and nowhere else on the page, the best first.
 * @param {Element[]} elements
 * @param {(selector: string) => Element[]} find
 * @returns {Generator<{element: Element, name: Option}>} With what has the name in the first of them.
 */
function* heldNames(elements, find) {
  const names = insideOf(elements[0]).flatMap((element) =>
    optionsOf(element).flatMap((name) => (name.cost < 3 && isTelling(name) ? [{ element, name }] : [])),
  );
  for (const each of names.sort((a, b) => a.name.cost - b.name.cost).slice(0, 24)) {
    const { text } = each.name;
    if (find(text).length === elements.length && elements.every((element) => element.querySelector(text))) yield each;
  }
}
