// The site's rules that wait for a state, such as a card under the pointer or a page in its large-type mode.
//
// An edit is `!important`, so it would override them. It is switched off wherever one of them matches instead. Nothing
// is toggled, so the state may be anything that a selector can say.

const MOST_DORMANT = 6;
const ROOTS = /^(html|body|main|:root)(?![\w-])/;

/**
 * A selector's compounds, without the combinators between them.
 * @param {string} selector
 */
function compoundsOf(selector) {
  return splitOutsideBrackets(selector, /[ >+~]/).filter(Boolean);
}

/**
 * Whether a compound is meant for an element, in whatever state: it gives the element's own id or class, or a root's tag.
 * @param {string} compound
 * @param {Element} element
 */
function isMeantFor(compound, element) {
  const lead = ROOTS.exec(compound)?.[0] ?? /^[a-z\d]*[.#](?:[\w-]|\\[^\da-f])+/.exec(compound)?.[0];
  return lead !== undefined && element.matches(`:is(${lead})`);
}

/**
 * Whether a rule would give an element a much lighter or darker ground, itself or through a custom property.
 * @param {CSSStyleDeclaration} style
 * @param {Element} element
 * @param {Element} inner What is edited.
 */
function turnsGround(style, element, inner) {
  const computed = getComputedStyle(element);
  const lightness = (/** @type {string} */ value) => {
    const plain = value.replace(/var\((--[\w-]+)[^)]*\)/g, (_, name) => computed.getPropertyValue(name));
    const colour = CSS.supports("color", plain) ? rgba(plain) : [0, 0, 0, 0];
    return colour[3] > 0.5 ? lightnessOf(colour) : NaN;
  };
  const now = groundLightness(inner);
  const grounds = [...style].filter((name) => name.startsWith("--") && lightness(`var(${name})`) === now);
  return ["background", "background-color", ...grounds].some(
    (name) => Math.abs(lightness(style.getPropertyValue(name)) - now) > OTHER_GROUND,
  );
}

/**
 * Whether a rule waits for another kind of pointer.
 * @param {CSSRule | null} rule
 * @returns {boolean}
 */
function awaitsTouch(rule) {
  const query = rule instanceof CSSMediaRule ? rule.media.mediaText : "";
  return /pointer: coarse|hover: none/.test(query) ? !matchMedia(query).matches : rule !== null && awaitsTouch(rule.parentRule);
}

/**
 * For each edit, selectors that match its elements while the site has other plans for them.
 * @param {{selector: string, recolours: boolean}[]} edits
 * @returns {{states: string[], touch: boolean}[]} `touch` says that the site gives touch screens another ground there.
 */
function dormantRules(edits) {
  const rules = siteStyles().rules.filter((rule) => rule instanceof CSSStyleRule);
  /** @type {(wanted: boolean, sets: RegExp) => CSSStyleRule[]} */
  const setting = (wanted, sets) =>
    edits.some(({ recolours }) => recolours === wanted) ? rules.filter(({ style }) => sets.test(style.cssText)) : [];
  const painting = setting(true, /(^|; )(--|(color|background|background-color|all):)/);
  const sizing = setting(false, /(^|; )(font|font-size|all):/);
  return edits.map(({ selector, recolours }) => {
    const all = matches(selector);
    const lines = sampleOf(selector, 3).map(lineOf);
    const states = new Set();
    let touch = false;
    for (const rule of recolours ? painting : sizing) {
      for (const whole of fullSelectors(rule).filter((text) => !text.includes("::") && text.length <= 120)) {
        const [subject, ...outer] = compoundsOf(whole).reverse();
        for (const line of lines) {
          const [element] = line;
          const styled = line.find((each) => isMeantFor(subject, each));
          if (!styled || !outer.every((compound) => line.some((each) => isMeantFor(compound, each)))) continue;
          const turns = recolours && styled !== element && turnsGround(rule.style, styled, element);
          touch ||= turns && awaitsTouch(rule);
          const text = styled === element ? whole : `${whole} *`;
          // A control's own states are given colours of their own, or are spared, elsewhere.
          const isOwnState = styled === element && !element.matches(CONTROLS) && isStateOf(whole, outer, recolours);
          const sets = rule.style.getPropertyValue(recolours ? "color" : "font-size");
          const waits = CSS.supports(`selector(${text})`) && !all.some((each) => each.matches(text));
          if (waits && (turns || (isOwnState && sets))) states.add(text);
        }
      }
    }
    return { states: [...states].slice(0, MOST_DORMANT), touch };
  });
}

/**
 * Whether a selector asks for a mode of the whole page or, for a colour, for a class or an attribute of the element.
 * @param {string} selector
 * @param {string[]} outer Its compounds before the last.
 * @param {boolean} recolours
 */
function isStateOf(selector, outer, recolours) {
  const hasMode = outer.some((compound) => ROOTS.test(compound) && compound.replace(ROOTS, ""));
  return hasMode || (recolours && !outer.length && !selector.includes(":"));
}
