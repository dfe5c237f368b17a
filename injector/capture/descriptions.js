// What a baseline keeps about a component, so that a later change to it can be put into words.

const LONGEST_TEXT = 2000;

/**
 * A short selector by which a person would find the element. It need not be unique.
 * @param {Element} element
 */
function addressOf(element) {
  /** @param {Element} each */
  const step = (each) => {
    const id = each.getAttribute("id");
    if (id && SAFE_NAME.test(id) && !isGenerated(id)) return `#${CSS.escape(id)}`;
    const names = [...each.classList].filter(
      (name) => SAFE_NAME.test(name) && !STATE.test(name) && !UTILITY.test(name) && !isGenerated(name),
    );
    return (
      each.localName +
      names
        .slice(0, 2)
        .map((name) => `.${CSS.escape(name)}`)
        .join("")
    );
  };
  const [own, outer] = [step(element), element.parentElement];
  return own.startsWith("#") || !outer || outer === document.body ? own : `${step(outer)} > ${own}`;
}

/**
 * A fingerprint of markup or addresses, the same on whichever host serves the page.
 * @param {string} text
 */
function digest(text) {
  const plain = text.replaceAll(location.origin, "");
  let hash = 0;
  for (let i = 0; i < plain.length; i++) hash = (Math.imul(hash, 31) + plain.charCodeAt(i)) | 0;
  return plain ? (hash >>> 0).toString(36) : "";
}

/** @param {string} colour */
function hex(colour) {
  const [r, g, b, alpha] = rgba(colour);
  const channels = alpha < 1 ? [r, g, b, Math.round(alpha * 255)] : [r, g, b];
  return alpha ? `#${channels.map((value) => value.toString(16).padStart(2, "0")).join("")}` : "";
}

/**
 * The text that some elements within another hold themselves. What was typed into the page is left out.
 * @param {Node} node
 * @param {Set<Node>} writers
 * @returns {string}
 */
function writtenBy(node, writers) {
  if (!(node instanceof Element) || (node instanceof HTMLElement && node.isContentEditable)) return "";
  if (node.localName === "br") return " ";
  const own = writers.has(node);
  return [...drawnChildren(node)]
    .map((child) => (child instanceof Text ? (own ? child.data : " ") : writtenBy(child, writers)))
    .join("");
}

/** @param {Element} element */
function sourceOf(element) {
  if (element instanceof SVGElement) return element.innerHTML.replace(/ (id|class|style)="[^"]*"|url\(#[^)]*\)/g, "");
  if (element instanceof HTMLImageElement || element instanceof HTMLVideoElement) return element.currentSrc;
  return element.firstChild ? "" : getComputedStyle(element, "::before").content.replace("none", "");
}

/**
 * @param {Shape} shape
 * @param {Element} element
 */
function describeShape(shape, element) {
  const writers = shape.texts.map(elementOf);
  const [own, specified] = [getComputedStyle(element), element.computedStyleMap()];
  const written = writers.map((writer) => getComputedStyle(writer));
  /** @type {(value: (style: CSSStyleDeclaration) => string) => string} */
  const ofText = (value) => [...new Set(written.map(value))].join(", ");
  /** @type {(name: string) => string} */
  const sides = (name) => ["top", "right", "bottom", "left"].map((side) => specified.get(`${name}-${side}`)).join(" ");
  const isFrame = shape.kind === "frame";
  const style = {
    colour: ofText((each) => hex(each.webkitTextFillColor)),
    background: hex(own.backgroundColor),
    "font size": ofText((each) => each.fontSize),
    "font weight": ofText((each) => each.fontWeight),
    font: ofText((each) => each.fontFamily.split(",")[0].replaceAll('"', "").toWellFormed()),
    "line height": ofText((each) => each.lineHeight),
    "letter spacing": ofText((each) => each.letterSpacing),
    "text style": ofText((each) =>
      [each.fontStyle, each.textDecorationLine, each.textTransform].filter((word) => !/^no/.test(word)).join(" "),
    ),
    border: borderCount(own) ? `${own.borderWidth} ${own.borderColor.replace(/\w+\([^)]*\)/g, hex)}` : "",
    corners: own.borderRadius,
    shadow: own.boxShadow,
    opacity: own.opacity,
    margin: sides("margin"),
    padding: sides("padding"),
    tint: shape.kind === "icon" ? hex(own.color) : "",
    picture: digest((isFrame ? "" : sourceOf(element)) + own.backgroundImage.replace("none", "")),
  };
  const labelled =
    shape.kind === "icon" && !writtenWordsOf(element)
      ? element.closest("a[aria-label], button[aria-label], a[title], button[title]")
      : null;
  const label = () => (labelled && !labelled.textContent?.trim() ? writtenWordsOf(labelled) : writtenWordsOf(element));
  const text = writers.length
    ? writtenBy(element, new Set(writers)).replace(/\s+/g, " ").trim()
    : isFrame
      ? ""
      : label();
  const isUsual = (/** @type {string[]} */ [name, value]) =>
    name === "opacity" ? value === "1" : /^(none|normal|(0px ?)*)$/.test(value);
  return {
    kind: /^h[1-6]$/.test(element.localName) && shape.kind === "text" ? "heading" : shape.kind,
    text: text.slice(0, LONGEST_TEXT).toWellFormed(),
    address: addressOf(element),
    style: Object.fromEntries(Object.entries(style).filter((entry) => !isUsual(entry))),
  };
}

/** What decides how the page is drawn, besides the page and the browser. */
function rendering() {
  const widths = ["serif", "sans-serif", "monospace", "system-ui", "Arial", "Helvetica"].map((family) => {
    pen.font = `100px ${family}`;
    return pen.measureText("Hamburgefonstiv 0123456789").width.toFixed(1);
  });
  const scheme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  return { scale: String(devicePixelRatio), "system fonts": digest(widths.join()), "colour scheme": scheme };
}

/**
 * The boxes that hold these components or lie beside them, in the order of the document, to tell why one has moved.
 * Spacing that one does not have is left out.
 * @param {number[]} ids The element of each component.
 */
function layoutBlocks(ids) {
  /** @type {(element: Element) => Element | null} */
  const parentOf = (element) => element.parentElement ?? /** @type {ShadowRoot} */ (element.getRootNode()).host ?? null;
  const [counts, holders] = [new Map(), new Set()];
  for (const element of ids.map(elementOf)) {
    counts.set(element, (counts.get(element) ?? 0) + 1);
    for (let outer = parentOf(element); outer && !holders.has(outer); outer = parentOf(outer)) holders.add(outer);
  }
  /** @type {Map<Element | null, number>} */
  const depths = new Map([[null, -1]]);
  return everything().elements.flatMap((element) => {
    const [parent, needed] = [parentOf(element), counts.has(element) || holders.has(element)];
    if (!needed && !(holders.has(parent) && element.checkVisibility())) return [];
    const [style, specified] = [getComputedStyle(element), element.computedStyleMap()];
    const depth = (depths.get(parent) ?? 0) + 1;
    const boxless = style.display === "contents" && !counts.has(element);
    depths.set(element, boxless ? depth - 1 : depth);
    if (boxless) return [];
    const pixels = (/** @type {string} */ value) => (/^[-.\d]+px$/.test(value) ? tenths(parseFloat(value)) : 0);
    /** @type {(shorthand: string, read: (side: string) => string) => number[] | undefined} */
    const around = (shorthand, read) =>
      style.getPropertyValue(shorthand) === "0px" ? undefined : ["left", "top", "right", "bottom"].map(read).map(pixels);
    const { x, y, width, height } = element.getBoundingClientRect();
    const set = (/** @type {string} */ name) => `${specified.get(name)} ${specified.get(`min-${name}`)}`;
    return {
      depth,
      address: addressOf(element),
      box: [x, y, width, height].map(tenths),
      margin: around("margin", (side) => String(specified.get(`margin-${side}`))),
      padding: around("padding", (side) => style.getPropertyValue(`padding-${side}`)),
      border: around("border-width", (side) => style.getPropertyValue(`border-${side}-width`)),
      gap: style.gap === "normal" ? undefined : [style.columnGap, style.rowGap].map(pixels),
      size: ["width", "height"].map((name) => set(name).replace(/\b(auto|0px)\b/g, "").trim()),
      flows: !/absolute|fixed/.test(style.position),
      components: counts.get(element) ?? 0,
    };
  });
}
