// Writes short selectors that match exactly the given elements, from names that will still be there tomorrow.

/** No selector that costs less is worth looking further for. */
const GOOD_ENOUGH = 4.4;
/** What a name costs extra without an ancestor, if another element is likely to get it too. */
const UNANCHORED = 2.5;
/** In characters. */
const LONGEST_LIST = 600;
const MOST_IN_A_LIST = 6;
/** How many earlier siblings are searched for a name. */
const MOST_EARLIER = 30;

/** @param {string} selector */
function matches(selector) {
  return [...document.querySelectorAll(selector)];
}

/**
 * The elements, their parents, their grandparents and so on, below the root.
 * @param {Element[]} elements
 */
function generations(elements) {
  const levels = [];
  for (let level = elements; level.every((element) => element.parentElement); level = parentsOf(level))
    levels.push(level);
  return levels;
}

/**
 * Whether an element holds all that the page shows, so that its name narrows nothing down.
 * @param {Element} element
 * @returns {boolean}
 */
function wrapsPage(element) {
  const parent = element.parentElement;
  if (element === document.body || !parent) return true;
  const isAlone = () => [...parent.children].every((each) => each === element || !each.firstElementChild);
  return element.localName === "div" && wrapsPage(parent) && isAlone();
}

/**
 * @template {{cost: number}} T
 * @param {(T | null)[]} found
 */
function cheapest(found) {
  return found.reduce((best, each) => (each && (!best || each.cost < best.cost) ? each : best), null);
}

/** Selectors for the page as it is now. */
class Namer {
  /** @type {Map<string, Element[]>} */
  #found = new Map();
  /** @type {Map<Element | string, Option | null>} */
  #known = new Map();
  /** @type {Map<string, Element[]>} */
  #held = new Map();

  /**
   * @param {boolean} strict For a rule, which must match nothing sooner than something else once the page has changed.
   *   Otherwise a selector need only point an element out.
   * @param {string[]} own The user's selectors.
   */
  constructor(strict = false, own = []) {
    this.strict = strict;
    this.own = own.flatMap((given) => soundSelector(given) ?? []);
    /** A user who names a component by its place means whatever stands there. */
    this.placeIsMeant = own.some((given) => /:(nth|first|last)-|\bnth=/.test(given));
  }

  /** @param {string} selector */
  find = (selector) => {
    if (!this.#found.has(selector)) this.#found.set(selector, matches(selector));
    return /** @type {Element[]} */ (this.#found.get(selector));
  };

  /**
   * The items of a long list would each search it again.
   * @type {(outer: Element, selector: string) => Element[]}
   */
  findIn = (outer, selector) => {
    const key = `${idOf(outer)} ${selector}`;
    if (!this.#held.has(key)) this.#held.set(key, [...outer.querySelectorAll(selector)]);
    return /** @type {Element[]} */ (this.#held.get(key));
  };

  /**
   * A selector list for exactly these elements, or null if there is none that is short enough to maintain.
   * @param {Element[]} targets
   * @returns {string[] | null}
   */
  list(targets) {
    if (targets.some((element) => element.getRootNode() !== document)) return null;
    /** @type {((element: Element, i: number) => unknown)[]} */
    const splits = [
      () => 0,
      (element) => element.localName,
      (element) => `${element.localName} ${element.getAttribute("class")}`,
      (element) => `${element.localName} ${placeOf(element)}`,
      (_, i) => i,
    ];
    for (const split of targets.length > 1 ? splits : splits.slice(0, 1)) {
      const parts = [...Map.groupBy(targets, split).values()];
      const selectors = parts.length <= MOST_IN_A_LIST ? parts.map((part) => this.#best(part)?.text ?? null) : [null];
      const short = !this.strict || selectors.join().length <= LONGEST_LIST;
      if (short && selectors.every((selector) => selector !== null)) return selectors;
    }
    return null;
  }

  /**
   * @param {Element[]} elements
   * @returns {Option | null} One complex selector for exactly them.
   */
  #best(elements) {
    const key = elements.length === 1 ? elements[0] : elements.map((element) => idOf(element)).join();
    if (!this.#known.has(key)) this.#known.set(key, this.#search(elements));
    return this.#known.get(key) ?? null;
  }

  /** @param {Element[]} elements */
  #search(elements) {
    const levels = generations(elements);
    if (!levels.length) return elements.length === 1 ? { text: "html", cost: 3 } : null;
    if (elements.includes(document.body)) return elements.length === 1 ? { text: "body", cost: 3 } : null;
    const own = this.own.find((text) => {
      const found = this.find(text);
      return found.length === elements.length && elements.every((element) => found.includes(element));
    });
    if (own) return { text: own, cost: 0.5 };
    const leaves = sharedOptions(elements).filter(({ name }) => name || !this.strict).slice(0, 8);
    const named = this.#byNames(leaves, levels);
    if (named && named.cost <= GOOD_ENOUGH) return named;
    const inside = leaves.map((leaf) => this.#inside(leaf, levels));
    return cheapest([named, ...inside, this.#byContent(elements), this.#byPlace(levels)]);
  }

  /**
   * The blocks that hold a name which nothing else on the page has, such as `div:has(> h1)`.
   * @param {Element[]} elements
   */
  #byContent(elements) {
    const [block] = elements;
    const own = sharedOptions(elements).find(({ name }) => name)?.text ?? tagOf(block);
    const found = [];
    for (const { element, name } of this.strict ? heldNames(elements, this.find) : []) {
      const between = [];
      let inner = element;
      for (; inner.parentElement && inner.parentElement !== block; inner = inner.parentElement)
        between.unshift(`${tagOf(inner.parentElement)} > `);
      // A second child keeps the rule off a new wrapper around the first.
      const second = [...block.children]
        .map((child) => `:has(> ${optionsOf(child)[0].text})`)
        .find((test) => !inner.matches(`${test}, ${test.slice(7, -1)}`) && elements.every((each) => each.matches(test)));
      if (between.length > 2 || (own === "div" && !second)) continue;
      const text = `${own}:has(> ${between.join("")}${name.text})${own === "div" ? second : ""}`;
      const fits = this.find(text).length === elements.length && elements.every((each) => each.matches(text));
      if (fits) found.push({ text, cost: name.cost + 3 + between.length });
      if (found.length === 3) break;
    }
    return cheapest(found);
  }

  /**
   * A name alone, or after the name of an ancestor.
   * @param {Option[]} leaves
   * @param {Element[][]} levels
   */
  #byNames(leaves, [elements, ...above]) {
    if (!leaves.length) return null;
    const wanted = new Set(elements);
    const anchors = above.flatMap((level, depth) =>
      (level.some(wrapsPage) ? [] : sharedOptions(level))
        .filter(({ name, text }) => name || !this.strict || LANDMARKS.test(text))
        .slice(0, 3)
        .flatMap(({ text, cost }) => [
          { text: `${text} `, cost: cost + 0.05 * (depth + 2) },
          ...(depth ? [] : [{ text: `${text} > `, cost: cost + 0.3 }]),
        ]),
    );
    const candidates = leaves.flatMap(({ text, cost, name }) => {
      const alone = !name ? 2 * UNANCHORED : cost > 2.5 || (cost >= 2 && !isTelling({ text, cost, name })) ? UNANCHORED : 0;
      return [{ text: "", cost: alone }, ...anchors].map((anchor) => ({
        leaf: text,
        text: anchor.text + text,
        cost: anchor.cost + cost,
      }));
    });
    /** @type {(candidate: {leaf: string, text: string, cost: number}) => boolean} */
    const isExact = ({ leaf, text, cost }) => {
      if (cost >= 9.5) return false;
      // A few strangers refute most candidates sooner than a search of the whole page would.
      const all = this.find(leaf);
      const few = all.slice(0, wanted.size + 30);
      if (few.some((each) => !wanted.has(each) && each.matches(text))) return false;
      return few.length === all.length || this.find(text).length === wanted.size;
    };
    return candidates.sort((a, b) => a.cost - b.cost).find(isExact) ?? null;
  }

  /**
   * A name after the whole selector of an ancestor in which nothing else has it.
   * @param {Option} leaf
   * @param {Element[][]} levels
   */
  #inside(leaf, [elements, ...above]) {
    const found = [];
    for (const level of above) {
      const held = new Set(level.flatMap((each) => this.findIn(each, leaf.text).slice(0, elements.length + 1)));
      if (held.size !== elements.length || level.some(wrapsPage)) break;
      const outer = this.#best(level);
      if (outer) found.push({ text: `${outer.text} ${leaf.text}`, cost: outer.cost + leaf.cost + 0.2 });
    }
    return cheapest(found);
  }

  /**
   * What tells the elements from their siblings, after their parents or after an earlier sibling that has a name.
   * @param {Element[][]} levels
   */
  #byPlace([elements, parents]) {
    const step = parents && amongSiblings(elements, this);
    if (!step) return null;
    const outer = this.#best(parents);
    const earlier = this.#earlier(elements, parents);
    // The parents' name may be shared, if neither the features nor the position alone would match anything else.
    const shared = sharedOptions(parents).find(
      ({ text, name }) => name && step.halves?.every((half) => this.find(`${text} > ${half}`).length === elements.length),
    );
    return cheapest([
      shared ? { text: `${shared.text} > ${step.text}`, cost: shared.cost + step.cost + 2 } : null,
      outer && { text: `${outer.text} > ${step.text}`, cost: outer.cost + step.cost + 0.3 },
      earlier && { text: `${earlier.text} ~ ${step.text}`, cost: earlier.cost + step.cost + 2 },
    ]);
  }

  /**
   * A name that comes before each of the elements among its siblings, and nowhere else.
   * @param {Element[]} elements
   * @param {Element[]} parents
   */
  #earlier(elements, parents) {
    const names = [];
    let each = elements[0].previousElementSibling;
    for (let back = 0; each && names.length < 16 && back < MOST_EARLIER; each = each.previousElementSibling, back++)
      names.push(...optionsOf(each).filter((name) => name.cost < 2.5 && isTelling(name)));
    return cheapest(
      names.filter(
        ({ text }) =>
          this.find(text).length === parents.length && elements.every((element) => element.matches(`${text} ~ *`)),
      ),
    );
  }
}

/**
 * Selectors that point out exactly these elements.
 * @param {number[]} ids
 */
function selectorsFor(ids) {
  return new Namer().list(ids.map(elementOf));
}
