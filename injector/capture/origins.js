// What `vflow patch` needs to find an edit's place in the site's source, and to verify it: see variant/origins.py.

const MOST_TRACED = 40;
const MOST_LOOKS = 400;
const MOST_FAR_LOOKS = 300;
const SETTING = /\b(print|screen|prefers-contrast|forced-colors)\b/g;
const SCOPE_MARK = /^(data-v-\w{6,10}|data-astro-cid-\w+|svelte-[a-z\d]{5,8}|astro-[a-zA-Z\d]{8})$/;
const BOXLESS_TAGS = "script, style, link, template, noscript, meta";
const LOOK = [
  ...["font-size", "font-weight", "line-height", "text-align", "text-decoration-line", "position"],
  ...["color", "background-color", "border-top-color", "border-radius", "box-shadow"],
  ...["font-style", "text-transform", "padding-top", "padding-left", "border-top-width"],
];
/** Only the edited elements are sure to have finished fading in. */
const LOOK_OF_EDITED = [...LOOK, "opacity", "visibility"];

/** @param {Element} element */
function sourceClasses(element) {
  return [...element.classList].filter((name) => !SCOPE_MARK.test(name));
}

/** @param {Element} element */
function lastingId(element) {
  const id = element.getAttribute("id") ?? "";
  return isGenerated(id) ? "" : id;
}

/**
 * An element and its ancestors, from it upwards.
 * @param {Element | null} element
 * @returns {Element[]}
 */
function lineageOf(element) {
  return element ? [element, ...lineageOf(element.parentElement)] : [];
}

/** @param {Element} element */
function drawnSiblings(element) {
  return [...(element.parentElement?.children ?? [element])].filter((each) => !each.matches(BOXLESS_TAGS));
}

/**
 * How many other elements have the tag and the words of one of these.
 * @param {Element[]} elements
 */
function namesakesOf(elements) {
  const alike = elements.flatMap((own) => matches(CSS.escape(own.localName)).filter((each) => each.textContent === own.textContent));
  return alike.filter((each) => !elements.includes(each)).length;
}

/**
 * The colour of each utility class that the page's stylesheets define.
 * @param {SiteRule[]} rules
 */
function utilityColours(rules) {
  const root = getComputedStyle(document.documentElement);
  const found = rules.flatMap(({ list, style }) => {
    const [, name] = /^\.(?:[\w-]+\\:)*(?:\w+-)?(?:bg|text|border)-([a-z][a-z\d-]*)(?::hover)?$/.exec(list) ?? [];
    const written = name && (style.color || style.backgroundColor || style.borderColor);
    if (!written) return [];
    const colour = written.replace(/var\(--tw-[^()]*\)/, "1").replace(/var\((--[\w-]+)\)/, (_, each) => root.getPropertyValue(each));
    return CSS.supports("color", colour) && !/var\(|current|inherit/i.test(colour) && rgba(colour)[3] === 1 ? [[name, hex(colour)]] : [];
  });
  return Object.fromEntries(found.slice(0, 300));
}

/**
 * The media types and visitors' settings for which the site styles these properties: on the elements, around them, or
 * through a variable.
 * @param {Element[]} elements
 * @param {string[]} longhands
 * @param {SiteRule[]} rules
 */
function settingsStyling(elements, longhands, rules) {
  /** @type {(name: string) => boolean} */
  const matters = (name) => /^--(?!tw-)/.test(name) || longhands.includes(physicalName(name));
  const special = rules.filter(({ media, style }) => media.join().match(SETTING) && [...style].some(matters));
  const matching = matchingRules(special, [...new Set(elements.flatMap(lineageOf))]);
  return [...new Set(matching.flatMap(({ rule }) => rule.media.join().match(SETTING) ?? []))];
}

/**
 * @param {{selector: string, properties: string[]}[]} targets
 * @param {Record<string, string>} foreign See `orderedRules`.
 */
function origins(targets, foreign) {
  setInline([]);
  const groups = targets.map(({ selector }) => matches(selector));
  const edited = new Set(groups.flatMap((group) => group.slice(0, MOST_TRACED)));
  const twins = groups.map((group) => {
    const kinds = new Set(group.map((element) => element.localName + sourceClasses(element)));
    const tags = [...new Set(group.map((element) => CSS.escape(element.localName)))].join();
    return tags ? matches(tags).filter((each) => kinds.has(each.localName + sourceClasses(each)) && !group.includes(each)) : [];
  });
  const worded = new Set([...edited, ...twins.flatMap((group) => group.slice(0, MOST_TRACED))]);
  const nodes = [...new Set([...worded].flatMap(lineageOf))];
  /** @type {(elements: Element[]) => number[]} */
  const numbered = (elements) => elements.map((element) => nodes.indexOf(element)).filter((number) => number >= 0);
  const { rules, layers } = orderedRules(foreign);
  const matching = matchingRules(rules, [...new Set([...edited].flatMap(lineageOf))]).filter(
    ({ on, states, selector }) => on.some((element) => edited.has(element)) || (!states.length && /[.#]|^body$/.test(selector)),
  );
  return {
    nodes: nodes.map((element) => ({
      tag: element.localName,
      id: lastingId(element),
      classes: sourceClasses(element),
      words: worded.has(element) ? wordsOf(element) : "",
      parent: element.parentElement ? nodes.indexOf(element.parentElement) : -1,
      place: drawnSiblings(element).indexOf(element),
      leading: edited.has(element) ? String(element.computedStyleMap().get("line-height")) : "",
      inline: edited.has(element) ? [.../** @type {Styled} */ (element).style].map(physicalName) : [],
    })),
    rules: matching.map(({ rule, order, selector, atRest, states, on }) => ({
      ...{ selector, order, states, nodes: numbered(on), media: rule.media, uncertain: rule.uncertain, ...rule.sheet },
      list: rule.list,
      widths: widthsOf(rule.media),
      layer: rule.layer ? layers.indexOf(rule.layer) : layers.length,
      count: on.some((element) => edited.has(element)) ? matches(`:is(${atRest})`).length : 0,
      values: Object.fromEntries(
        [...rule.style].flatMap((name) => {
          const value = rule.style.getPropertyValue(name);
          return name.startsWith("--") ? [] : [[physicalName(name), /["'/]|url\(/.test(value) ? "" : value.slice(0, 80)]];
        }),
      ),
      important: [...rule.style].filter((name) => rule.style.getPropertyPriority(name)).map(physicalName),
    })),
    targets: targets.map(({ properties }, i) => ({
      nodes: numbered(groups[i].slice(0, MOST_TRACED)),
      twins: numbered(twins[i].slice(0, MOST_TRACED)),
      complete: groups[i].length > 0 && Math.max(groups[i].length, twins[i].length) <= MOST_TRACED,
      count: groups[i].length,
      longhands: Object.fromEntries(properties.map((name) => [name, longhandsOf(name)])),
      settings: settingsStyling(groups[i].slice(0, MOST_TRACED), properties.flatMap(longhandsOf), rules),
      namesakes: namesakesOf(groups[i].slice(0, MOST_TRACED)),
    })),
    rem: parseFloat(getComputedStyle(document.documentElement).fontSize),
    heading: wordsOf(document.querySelector("h1") ?? document.createElement("h1")),
    sheets: [...new Set(rules.filter(({ media, layer }) => !layer && /^(screen)?$/.test(media.join())).map(({ sheet }) => sheet.file || sheet.url))],
    tailwind: layers.includes("utilities") || rules.some(({ style }) => style.item(0).startsWith("--tw-")),
    colours: targets.length ? utilityColours(rules) : {},
  };
}

/**
 * An element's place in its parent and its size. Offsets ignore what an animation has moved.
 * @param {HTMLElement} element
 */
function offsetBox(element) {
  /** @type {(each: Element | null, side: "offsetLeft" | "offsetTop") => number} */
  const from = (each, side) => (each instanceof HTMLElement ? each[side] + from(each.offsetParent, side) : 0);
  const parent = getComputedStyle(element).position === "fixed" ? null : element.parentElement;
  const [x, y] = /** @type {const} */ (["offsetLeft", "offsetTop"]).map((side) => from(element, side) - from(parent, side));
  return [x, y, element.offsetWidth, element.offsetHeight].join(" ");
}

/**
 * @param {HTMLElement} element
 * @param {string[]} properties
 */
function recordedLook(element, properties) {
  const style = getComputedStyle(element);
  /** @type {(value: string) => string} */
  const plain = (value) =>
    value.replace(/\b(rgba?|oklch|oklab|lab|lch|color)\([^()]*\)/g, (colour) => `rgba(${rgba(colour).map((each) => Number(each.toFixed(2)))})`);
  return properties.map((name) => plain(style.getPropertyValue(name))).join(";");
}

/**
 * The first text of each kind. A rule that reaches too far changes one of them.
 * @param {Element[]} elements
 */
function textsOfEachKind(elements) {
  /** @type {Map<string, Element>} */
  const kinds = new Map();
  for (const element of elements) {
    if (element.firstElementChild || !element.textContent?.trim()) continue;
    const kind = lineageOf(element).slice(0, 3).map((each) => each.localName + each.getAttribute("class")).join();
    if (!kinds.has(kind) && kinds.set(kind, element).size === MOST_FAR_LOOKS) break;
  }
  return [...kinds.values()];
}

/**
 * How the page looks with a stylesheet: the elements that it edits, those nearest to them in the document, and the
 * styles of texts further off. These may lie among parts that come and go, so the length of their words goes with them.
 * @param {string} css
 * @param {string[]} selectors
 */
function looksWith(css, selectors) {
  scrollTo({ top: 0, behavior: "instant" });
  setSheet("trial", css);
  try {
    document.getAnimations().forEach(stopAnimation);
    const all = [...document.body.querySelectorAll("*")];
    const edited = new Set(selectors.flatMap((selector) => matches(selector).slice(0, MOST_TRACED)));
    const places = all.flatMap((element, i) => (edited.has(element) ? i : []));
    const near = all.map((element, i) => ({ element, i, far: Math.min(places.length ? Infinity : i, ...places.map((each) => Math.abs(each - i))) }));
    /** @type {Map<Element, string>} */
    const paths = new Map([[document.body, ""]]);
    /** @type {(element: Element) => string} */
    const pathOf = (element) => {
      if (!paths.has(element)) {
        const outer = pathOf(/** @type {Element} */ (element.parentElement));
        drawnSiblings(element).forEach((each, i) => paths.set(each, `${outer}/${i}`));
      }
      return paths.get(element) ?? "";
    };
    /** @type {string[]} */
    const styles = [];
    /** @type {(element: Element, mark: (element: HTMLElement) => string | number) => string | never[]} */
    const entry = (element, mark) => {
      if (!(element instanceof HTMLElement) || !element.offsetWidth) return [];
      const style = recordedLook(element, edited.has(element) ? LOOK_OF_EDITED : LOOK);
      if (!styles.includes(style)) styles.push(style);
      return [pathOf(element), element.localName, mark(element), styles.indexOf(style)].join(";");
    };
    near.sort((a, b) => a.far - b.far);
    const elements = near.slice(0, MOST_LOOKS).sort((a, b) => a.i - b.i).flatMap(({ element }) => entry(element, offsetBox));
    const others = textsOfEachKind(near.slice(MOST_LOOKS).map(({ element }) => element));
    const far = others.flatMap((element) => entry(element, (each) => wordsOf(each).length));
    const bottom = Math.max(0, ...[...edited].map((element) => element.getBoundingClientRect().bottom));
    return { properties: LOOK_OF_EDITED, styles, elements, far, screens: bottom / innerHeight };
  } finally {
    setSheet("trial", "");
    forgetOwnChanges();
  }
}

/**
 * How the elements at the paths of `looksWith` look now; null where there is none.
 * @param {string[]} paths
 */
function looksAt(paths) {
  scrollTo({ top: 0, behavior: "instant" });
  document.getAnimations().forEach(stopAnimation);
  return paths.map((path) => {
    /** @type {Element | undefined} */
    let element = document.body;
    for (const place of path.split("/").slice(1)) {
      element = element?.firstElementChild ? drawnSiblings(element.firstElementChild)[Number(place)] : undefined;
    }
    if (!(element instanceof HTMLElement)) return null;
    const words = wordsOf(element);
    return { tag: element.localName, words, length: words.length, shown: element.checkVisibility(), box: offsetBox(element), style: recordedLook(element, LOOK_OF_EDITED) };
  });
}

/**
 * For each of a patch's rules, the words of an element that it styles here, or else null. And where the page leads.
 * @param {{list: string, name: string, value: string, on: string}[]} patched `on` is a selector for its elements.
 */
function reach(patched) {
  const { rules } = orderedRules({});
  const reached = patched.map(({ list, name, value, on }) => {
    const sets = (/** @type {CSSStyleDeclaration} */ style) =>
      [...style].some((each) => physicalName(each) === name && style.getPropertyValue(each).startsWith(value));
    const [element] = rules.some((rule) => rule.list === list && sets(rule.style)) ? matches(on.replace(USER_STATE, ":is(*)")) : [];
    return element ? { tag: element.localName, words: wordsOf(element) } : null;
  });
  const links = [...document.links].filter((link) => link.origin === location.origin && !link.search && !link.hasAttribute("download"));
  return { reached, address: location.href, links: links.map((link) => link.pathname) };
}

/**
 * A source map without the text of its sources; empty if it is missing, slow or too large.
 * @param {string} url
 * @param {number} largest
 * @param {number} patience
 */
async function fetchMap(url, largest, patience) {
  try {
    const response = await fetch(url, { redirect: "error", signal: AbortSignal.timeout(patience) });
    const map = JSON.stringify(await response.json(), ["sourceRoot", "sources", "mappings", "sections", "offset", "line", "column", "map"]);
    return map.length > largest ? "" : map;
  } catch {
    return "";
  }
}

const originCommands = { origins, looksWith, looksAt, reach, fetchMap };
