// Notices what the user changes in DevTools, and takes it off the page again, so that it can become an edit.

import { injector, lineOf } from "./picking.js";

/**
 * @typedef {object} Rule Declarations for a selector or, if they were inline, for an element.
 * @property {string[]} [within] The at-rules around it, from the outside in.
 * @property {string} [selector]
 * @property {number} [element]
 * @property {[string, string][]} declarations
 */

/**
 * @param {CSSStyleSheet | CSSGroupingRule | CSSStyleRule} holder
 * @returns {CSSStyleRule[]} None of a stylesheet from another origin.
 */
export function rulesIn(holder) {
  try {
    return [...holder.cssRules].flatMap((rule) => {
      if (rule instanceof CSSImportRule) return rule.styleSheet ? rulesIn(rule.styleSheet) : [];
      return rule instanceof CSSStyleRule ? [rule, ...rulesIn(rule)] : rule instanceof CSSGroupingRule ? rulesIn(rule) : [];
    });
  } catch {
    return [];
  }
}

/**
 * @param {CSSRule | null} rule
 * @returns {{selector: string, within: string[]}} Without nesting.
 */
export function placeOf(rule) {
  if (!rule) return { selector: "", within: [] };
  const { selector, within } = placeOf(rule.parentRule);
  if (rule instanceof CSSStyleRule) return { selector: selector ? rule.selectorText.replaceAll("&", `:is(${selector})`) : rule.selectorText, within };
  return { selector, within: rule instanceof CSSConditionRule ? [...within, rule.cssText.split("{")[0].trim()] : within };
}

/**
 * What turns one block of declarations into another. One that has gone gets the value that the element now has.
 * @param {string} earlier
 * @param {string} later
 * @param {Element} element
 * @returns {[string, string][]}
 */
export function difference(earlier, later, element) {
  const [was, now] = [earlier, later].map((cssText) => Object.assign(document.createElement("i").style, { cssText }));
  const written = [...now.cssText.matchAll(/([\w-]+): ((?:"(?:\\.|[^"])*"|[^;"])*);/g)].map(([, name]) => name);
  const valueIn = (/** @type {CSSStyleDeclaration} */ style, /** @type {string} */ name) => style.getPropertyValue(name) + (style.getPropertyPriority(name) && " !important");
  const changed = written.filter((name) => valueIn(now, name) !== valueIn(was, name));
  const gone = [...was].filter((name) => ![...now].includes(name));
  return [
    ...gone.map((name) => /** @type {[string, string]} */ ([name, String(element.computedStyleMap().get(name) ?? "initial") + (was.getPropertyPriority(name) && " !important")])),
    ...changed.map((name) => /** @type {[string, string]} */ ([name, valueIn(now, name)])),
  ];
}

export class Inspection {
  /** @type {Element | null} The element that DevTools has selected. */
  element = null;
  /** @type {WeakMap<CSSStyleRule, string>} */
  #rules = new WeakMap();
  /** @type {Map<Element, string | null>} The style attribute of what DevTools has had selected since the last look. */
  #inline = new Map();
  /** @type {WeakSet<Node>} What the page's own scripts restyle. */
  #scripted = new WeakSet();
  /** How the element looked, to notice a change from a source that cannot be read. */
  #looks = "";
  /** How it looked a moment ago. */
  #latest = "";
  #heard = -Infinity;

  /**
   * @param {() => boolean} isOurs Whether the server has the page.
   * @param {() => boolean} isSearching A search leaves its own inline styles on the page for a while.
   * @param {AbortSignal} signal
   */
  constructor(isOurs, isSearching, signal) {
    const observer = new MutationObserver((records) => {
      for (const { target } of isOurs() ? [] : records) if (!this.#inline.has(/** @type {Element} */ (target))) this.#scripted.add(target);
    });
    observer.observe(document, { subtree: true, attributeFilter: ["style"] });
    signal.addEventListener("abort", () => observer.disconnect());
    addEventListener("vflow-inspected", (event) => this.#select(isSearching() ? null : event.composedPath()[0]), { capture: true, signal });
  }

  /** @param {EventTarget | null} element */
  #select(element) {
    this.#heard = performance.now();
    if (!(element instanceof Element) || element === this.element) return;
    this.element = element;
    if (!this.#inline.has(element)) this.#inline.set(element, element.getAttribute("style"));
    this.rest();
  }

  /** Whether DevTools has an element selected. It says so twice a second. */
  get isOpen() {
    const OPEN_MS = 3000;
    return Boolean(this.element) && performance.now() - this.#heard < OPEN_MS;
  }

  /** The page is as we have left it. */
  rest() {
    if (!this.element) return;
    for (const rule of this.#all) if (!this.#rules.has(rule)) this.#rules.set(rule, rule.style.cssText);
    this.#looks = this.#lookOf(this.element);
  }

  get #all() {
    return [...document.styleSheets, ...document.adoptedStyleSheets].flatMap(rulesIn);
  }

  /** @param {Element} element */
  #lookOf(element) {
    const moves = this.#scripted.has(element) || element.getAnimations().length > 0;
    return moves ? "" : [...element.computedStyleMap()].join();
  }

  /** @returns {Rule[] | null} The changes, which are undone. Empty if something has changed that cannot be read here. */
  take() {
    const { element } = this;
    if (!element || !injector() || !this.isOpen) return null;
    const [was, now] = [this.#looks, this.#lookOf(element)];
    const isTyping = now !== was && now !== this.#latest;
    this.#latest = now;
    if (isTyping) return null;
    const rules = [...this.#takeRules([...this.#inline.keys()]), ...[...this.#inline].flatMap((each) => this.#takeInline(...each))];
    this.#inline = new Map([[element, element.getAttribute("style")]]);
    this.rest();
    return rules.length || (was && now && was !== now) ? rules : null;
  }

  /**
   * @param {Element[]} inspected
   * @returns {Rule[]}
   */
  #takeRules(inspected) {
    const near = [...inspected.flatMap(lineOf), document.body, document.documentElement];
    return this.#all.flatMap((rule) => {
      const [was, now] = [this.#rules.get(rule), rule.style.cssText];
      if (was === undefined || was === now) return [];
      const place = placeOf(rule);
      const resting = place.selector.replace(/(?<!\\)(::[\w-]+|:(hover|active|focus[\w-]*|before|after)\b)/g, ":is(*)");
      const element = CSS.supports(`selector(:is(${resting}))`) && near.find((each) => each.matches(`:is(${resting})`));
      if (!element) this.#rules.set(rule, now);
      if (!element) return [];
      const declarations = difference(was, now, element);
      rule.style.cssText = was;
      return [{ ...place, declarations }];
    });
  }

  /**
   * A script that sets a property leaves the attribute in the browser's own spelling.
   * @param {Element} element
   * @param {string | null} was
   * @returns {Rule[]}
   */
  #takeInline(element, was) {
    const [now, { style }] = [element.getAttribute("style"), /** @type {HTMLElement} */ (element)];
    if (now === was || (this.#scripted.has(element) && now === style.cssText)) return [];
    const declarations = difference(was ?? "", style.cssText, element);
    if (!declarations.length) return [];
    style.cssText = was ?? "";
    if (was === null) element.toggleAttribute("style", Boolean(element.getAttribute("style")));
    return [{ element: injector()?.idOf(element), declarations }];
  }
}
