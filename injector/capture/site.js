// What edits start from: the styles of elements, and the site's own colours.

const FOCUSABLE =
  ":is(a[href], button, input, select, textarea, summary, iframe, video[controls], [tabindex], [contenteditable])" +
  ":not([tabindex='-1'], [type=hidden], :disabled)";
const SPECIFIED = [
  ...["width", "max-width", "height", "min-height", "line-height", "row-gap", "column-gap"],
  ...["margin-top", "margin-right", "margin-bottom", "margin-left"],
];
const RESOLVED = [
  ...["display", "position", "float", "text-align", "zoom", "overflow-x"],
  ...["order", "flex-direction", "flex-wrap", "align-items", "grid-column"],
  ...["padding-top", "padding-right", "padding-bottom", "padding-left"],
  ...["border-width", "border-top-width", "border-right-width", "border-left-width", "border-radius"],
  ...["font-size", "text-decoration-line", "box-shadow", "background-image"],
];
/** The parts of a query that only say where a visitor came from. */
const TRACKING = /[?&](utm_\w+|ref|from|src|source)=[^&]*/g;
const COLOURS = ["color", "background-color", "border-color"];

/** Reading the site's rules is slow, and moves ask for styles again and again. */
let knownFluid = { version: -1, rules: /** @type {FluidRule[]} */ ([]) };

/**
 * Sizes and margins are as specified, so that `auto` and `50%` show. Colours are in hex, and empty if transparent.
 * @param {number[]} ids
 * @returns {Record<string, string>[]}
 */
function stylesOf(ids) {
  if (knownFluid.version !== pageVersion()) knownFluid = { version: pageVersion(), rules: fluidRules() };
  return ids.map(elementOf).map((element) => {
    const [specified, resolved] = [element.computedStyleMap(), getComputedStyle(element)];
    const image = element instanceof HTMLImageElement && !/\.svg|image\/svg/.test(element.currentSrc) ? element : null;
    return Object.fromEntries([
      ...SPECIFIED.map((name) => [name, String(specified.get(name))]),
      ...RESOLVED.map((name) => [name, resolved.getPropertyValue(name).slice(0, 400)]),
      ...COLOURS.map((name) => [name, hex(resolved.getPropertyValue(name.replace("border", "border-top")))]),
      ["natural-width", String(image?.naturalWidth ?? "")],
      ["fixed-drawing", element instanceof SVGSVGElement && !element.hasAttribute("viewBox") ? "yes" : ""],
      ["focusable", element.matches(FOCUSABLE) || element.querySelector(FOCUSABLE) ? "yes" : ""],
      ["loose-text", [...element.childNodes].some(isInk) ? "yes" : ""],
      ["boxed", borderCount(resolved) >= 3 || fillOf(resolved) || castsShadow(resolved) ? "yes" : ""],
      ["toggled", isToggled(element) ? "yes" : ""],
      ["fixed-overlay", hasFixedOverlay(element) ? "yes" : ""],
      ["ends-line", isLastInk(element) ? "yes" : ""],
      ...fluidValues(element, knownFluid.rules),
      ["drawn-in", element instanceof SVGSVGElement ? onlyColourOf(element) : ""],
    ]);
  });
}

/**
 * Whether the site may hide an element later, as it does a tab's panel. A `display` of ours would keep it showing.
 * @param {Element} element
 */
function isToggled(element) {
  const hasState = element.matches("[role=tabpanel], [style*=display], [x-show], [aria-hidden=false]") || [...element.classList].some(isState);
  const siblings = [...(element.parentElement?.children ?? [])].slice(0, 30);
  const isStandIn = (/** @type {Element} */ each) =>
    each.localName === element.localName && each.childElementCount === element.childElementCount && !each.checkVisibility();
  return hasState || (element.childElementCount > 1 && siblings.some(isStandIn));
}

/**
 * The one colour of a drawing, or nothing if it has several or takes that of the text.
 * @param {SVGSVGElement} drawing
 */
function onlyColourOf(drawing) {
  if (drawing.childElementCount > 20 || /current/i.test(drawing.outerHTML)) return "";
  const shapes = [...drawing.querySelectorAll("path, circle, rect, line, polyline, polygon")].slice(0, 20);
  const paints = shapes.map((shape) => getComputedStyle(shape)).flatMap(({ fill, stroke }) => [fill, stroke]);
  const colours = new Set(paints.filter((paint) => paint !== "none"));
  return colours.size === 1 && CSS.supports("color", [...colours][0]) ? hex([...colours][0]) : "";
}

/**
 * Whether no words follow an element in its parent.
 * @param {Element} element
 */
function isLastInk(element) {
  for (let next = element.nextSibling; next; next = next.nextSibling) {
    if (next.nodeType !== Node.COMMENT_NODE && /\S/.test(next.textContent ?? "")) return false;
  }
  return true;
}

/**
 * Where a link or a form's button leads, as a fingerprint. Empty if that is unknown.
 * @param {Element} element
 */
function destinationOf(element) {
  const link = element.closest("a[href]");
  const form = element instanceof HTMLButtonElement || element instanceof HTMLInputElement ? element.form : null;
  const submits = form && element.matches("[type=submit], button:not([type])");
  const written = link ? link.getAttribute("href") : submits ? form.getAttribute("action") : null;
  const url = written && !/^#!?$|^javascript:/i.test(written) ? URL.parse(written, document.baseURI) : null;
  const isHere = url && !url.hash && url.href === location.href.split("#")[0];
  return url && !isHere ? digest(url.origin + url.pathname.replace(/\/$/, "") + url.search.replace(TRACKING, "") + url.hash) : "";
}

/**
 * The site's custom properties that hold an opaque colour or a fixed length, and hold the same one at these elements.
 * @param {number[]} ids
 * @returns {Record<string, string>}
 */
function siteVariables(ids) {
  const styles = [document.body, ...ids.map(elementOf)].map((element) => getComputedStyle(element));
  const names = [...document.body.computedStyleMap().keys()].filter((name) => /^--[a-z][\w-]{0,60}$/i.test(name));
  const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
  const found = names.sort().flatMap((name) => {
    const [value, ...others] = styles.map((style) => style.getPropertyValue(name).trim());
    const isColour = /^(#|(rgb|hsl|oklch|oklab|lab|lch|color)a?\()/i.test(value) && CSS.supports("color", value);
    const [, size, unit] = value.match(/^([\d.]+)(px|rem)$/) ?? [];
    const plain = isColour ? hex(value) : unit && `${Number(size) * (unit === "rem" ? rem : 1)}px`;
    return plain && others.every((other) => other === value) ? [[name, plain]] : [];
  });
  return Object.fromEntries(found);
}

/**
 * Whether a tall block has a veil that would not follow it to another height. Only trying tells.
 * @param {Element} element
 */
function hasFixedOverlay(element) {
  const tall = () => ["::before", "::after"].map((name) => parseFloat(getComputedStyle(element, name).height) > 300);
  if (element.clientHeight < 300 || !tall().some(Boolean)) return false;
  const lower = element.animate({ height: "100px", minHeight: "0" }, { fill: "forwards" });
  const stays = tall().some(Boolean);
  lower.cancel();
  return stays;
}
