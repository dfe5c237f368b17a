// Walks the page and sorts what is drawn into components, and the frames that visibly hold them.

/**
 * @typedef {object} Clipper An element that cuts off its content.
 * @property {number} id -1 for the edge of a screen that cannot scroll.
 * @property {Clipper | null} outer
 * @property {boolean} x
 * @property {boolean} y
 * @property {boolean} scrolls
 */
/**
 * @typedef {object} Shape A component or a frame.
 * @property {string} kind
 * @property {number} node
 * @property {Clipper | null} clipper
 * @property {boolean} boxed Its ink is the element's whole box.
 * @property {number[]} texts Elements whose own text is part of it.
 * @property {number[]} marks Icons that are part of it.
 * @property {boolean} [whole] Blocks inside it are part of it too.
 * @property {boolean} [blank] A frame whose only paint is a shadow that does not show.
 * @property {number} [textWidth] Width of a field's text, in ems.
 * @property {Shape[]} [members] The components of a group.
 */
/**
 * @typedef {object} PageNode A drawn element.
 * @property {number} id
 * @property {number} parent
 * @property {number} end One past its last descendant.
 * @property {string} tag
 * @property {string} classes
 * @property {number[]} box
 * @property {number} font
 * @property {boolean} pinned Fixed or sticky, itself or through an ancestor.
 * @property {boolean} sealed In a shadow root, where the page's stylesheets do not reach.
 * @property {number} control The link or button that it is, or is in; else -1.
 * @property {Rgba} ground
 * @property {number} opacity
 * @property {number[] | null} held The scroll offsets between which it stays where it is on the screen; -1 is for ever.
 * @property {boolean} floats It lies over the layout, and takes no room in it.
 */
/**
 * @typedef {object} Surroundings What an element inherits from the walk.
 * @property {number} node
 * @property {Clipper | null} clipper
 * @property {Clipper | null} positionedClipper The one that holds for absolutely positioned descendants.
 * @property {Shape | null} owner The component that takes in its text.
 */
/** @typedef {Map<Element, {state: string, spans: number[][]}>} LongLists Where each child of a long list lay in it. */
/** @typedef {{nodes: PageNode[], shapes: Shape[], top: number, bottom: number, lists?: LongLists}} Walk */

const MEDIA = new Set(["img", "svg", "canvas", "video", "iframe", "object", "embed", "progress", "meter"]);
const FIELDS = new Set(["input", "select", "textarea"]);
const CONTROLS = "a[href], button, summary, [role=button], [role=link], [role=tab]";
const PROSE = /^(h[1-6]|p)$/;
const ICON_SIZE = 40;
const BUTTON_HEIGHT = 110;
const LONG_LIST = 200;
/** @type {Clipper} */
const SCREEN_EDGE = { id: -1, outer: null, x: false, y: true, scrolls: false };

/**
 * Everything drawn between two heights, measured from the top of the screen.
 * @param {number} top
 * @param {number} bottom
 * @param {LongLists} [lists] Kept from walk to walk down one page, so that each skips what is far away unasked.
 * @returns {Walk}
 */
function walkPage(top, bottom, lists) {
  /** @type {Walk} */
  const walk = { nodes: [], shapes: [], top, bottom, lists };
  const stuck = [document.documentElement, document.body].some((root) => getComputedStyle(root).overflowY === "hidden");
  const clipper = stuck ? SCREEN_EDGE : null;
  visit(walk, document.documentElement, 0, { node: -1, clipper, positionedClipper: clipper, owner: null });
  walk.shapes = walk.shapes.filter((shape) => shape.boxed || shape.texts.length || shape.marks.length);
  for (const shape of walk.shapes) if (shape.kind === "image" && isBackdrop(walk, shape)) shape.kind = "frame";
  return walk;
}

/**
 * Whether a picture fills most of the screen and has text on top of it.
 * @param {Walk} walk
 * @param {Shape} picture
 */
function isBackdrop({ nodes, shapes }, picture) {
  const [x, y, width, height] = nodes[picture.node].box;
  if (width * height < 0.6 * innerWidth * innerHeight) return false;
  return shapes.some((shape) => {
    const [left, top, w, h] = nodes[shape.node].box;
    return shape.texts.length > 0 && left >= x && top >= y && left + w <= x + width + 1 && top + h <= y + height + 1;
  });
}

/**
 * @param {Walk} walk
 * @param {Element} element
 * @param {number} index
 * @param {Surroundings} around
 */
function visit(walk, element, index, around) {
  const rect = element.getBoundingClientRect();
  const isRoot = element === document.documentElement || element === document.body;
  if (!isRoot && rect.height && (rect.top > walk.bottom || rect.bottom < walk.top)) return;
  const style = getComputedStyle(element);
  const { display, position } = style;
  if (display === "none" || style.opacity === "0") return;
  if (display !== "contents" && !element.checkVisibility()) return;
  if (position === "absolute" && /^rect\((0|1)px,? (0|1)px/.test(style.clip)) return;

  const parent = walk.nodes[around.node];
  const at = walk.nodes.length;
  const behind = parent?.ground ?? [255, 255, 255, 1];
  const isControl = element.matches(CONTROLS) || ((parent?.control ?? -1) < 0 && !isRoot && style.cursor === "pointer");
  /** @type {PageNode} */
  const node = {
    id: idOf(element, index),
    parent: around.node,
    end: at + 1,
    tag: element.localName,
    classes: element.getAttribute("class") ?? "",
    box: [rect.x, rect.y, rect.width, rect.height].map(tenths),
    font: parseFloat(style.fontSize),
    pinned: position === "fixed" || position === "sticky" || Boolean(parent?.pinned),
    sealed: element.getRootNode() !== document,
    control: isControl ? at : (parent?.control ?? -1),
    ground: over(rgba(style.backgroundColor), behind),
    opacity: Number(style.opacity) * (parent?.opacity ?? 1),
    held: heldBetween(element, style, rect, around, parent?.held ?? null),
    floats: position === "absolute" || position === "fixed",
  };
  walk.nodes.push(node);

  const outer = { fixed: SCREEN_EDGE, absolute: around.positionedClipper }[position];
  const outside = outer === undefined ? around.clipper : outer;
  const own = isRoot ? outside : clipperOf(node.id, style, outside);
  const clipper = own && element === unrolled ? { ...own, outer: null, y: false } : own;
  const shown = style.visibility === "visible";
  const inLine = display.startsWith("inline") || display === "contents";
  let owner = around.owner && (around.owner.whole || inLine) ? around.owner : null;
  /** @type {(kind: string, boxed: boolean) => Shape} */
  const add = (kind, boxed) => {
    const shape = { kind, node: at, clipper: boxed ? outside : clipper, boxed, texts: [], marks: [] };
    walk.shapes.push(shape);
    return shape;
  };

  const atom = shown && !isRoot && atomKind(element, style, rect);
  if (atom) {
    if (owner && (atom === "icon" || (owner.whole && atom === "image"))) owner.marks.push(node.id);
    else add(atom, true).textWidth = FIELDS.has(node.tag) ? fieldTextWidth(element, style) : 0;
    return;
  }
  if (shown && !owner?.whole) {
    const liesOn = isControl && node.floats && !outset.asInFormat2 && fieldUnder(element);
    const paint = isRoot ? "none" : paintOf(style, node.ground, liesOn || behind);
    const hasText = [...drawnChildren(element)].some(isInk);
    const label = isControl || (paint === "box" && hasText) ? labelFit(element, rect) : null;
    if ((isControl || node.tag === "label") && paint === "box" && label?.simple && (!owner || display !== "inline")) {
      owner = Object.assign(add("button", true), { whole: true });
    } else if (!owner) {
      if (paint === "box" && label?.simple && label.snug) owner = Object.assign(add("text", true), { whole: true });
      else {
        if (paint !== "none") add("frame", true).blank = paintOf(style, node.ground, behind, castsShadow(style)) === "none";
        const wraps = !hasText && element.firstElementChild?.matches(CONTROLS); // a link around a button
        if (isControl && !wraps && label?.simple && label.compact) owner = Object.assign(add("link", false), { whole: true });
        else if (hasText || PROSE.test(node.tag)) owner = add(node.control >= 0 ? "link" : "text", false);
      }
    }
  }

  const holdsPositioned = position !== "static" || style.transform !== "none";
  const inside = { node: at, clipper, positionedClipper: holdsPositioned ? clipper : around.positionedClipper, owner };
  let count = 0;
  const near = nearChildren(walk, element, rect);
  for (const index of near ?? []) visit(walk, element.children[index], index, inside);
  for (const child of near ? [] : drawnChildren(element)) {
    if (child instanceof Element) visit(walk, child, count++, inside);
    else if (owner && shown && isInk(child) && !owner.texts.includes(node.id)) owner.texts.push(node.id);
  }
  node.end = walk.nodes.length;
}

/**
 * The places of those children of a long list that may lie within the walk, or null where all must be asked.
 * @param {Walk} walk
 * @param {Element} element
 * @param {DOMRect} rect
 */
function nearChildren({ lists, top, bottom }, element, rect) {
  if (!lists || element.shadowRoot || !element.children[LONG_LIST]) return null;
  const [state, start] = [`${pageVersion()} ${rect.width} ${element.scrollHeight}`, rect.top - scrolledWithin(element)];
  let known = lists.get(element);
  if (known?.state !== state) {
    const boxes = [...element.childNodes].some(isInk) ? [] : [...element.children].map((child) => child.getBoundingClientRect());
    const spans = boxes.map((box) => (box.height ? [box.top - start, box.bottom - start] : [-Infinity, Infinity]));
    lists.set(element, (known = { state, spans }));
  }
  const [from, to] = [top - start - innerHeight, bottom - start + innerHeight]; // they may slide in as they are reached
  return known.spans.length ? known.spans.flatMap(([first, last], at) => (first <= to && last >= from ? at : [])) : null;
}

/** @param {Element} element */
function scrolledWithin(element) {
  return element === document.scrollingElement ? 0 : element.scrollTop;
}

/**
 * @param {number} id
 * @param {CSSStyleDeclaration} style
 * @param {Clipper | null} outer
 * @returns {Clipper | null}
 */
function clipperOf(id, style, outer) {
  if (style.overflow === "visible" || style.display === "inline" || style.display === "contents") return outer;
  const { overflowX, overflowY } = style;
  return { id, outer, x: overflowX !== "visible", y: overflowY !== "visible", scrolls: /auto|scroll/.test(overflowY) };
}

/**
 * The kind of an element whose insides we do not look at, or null for any other.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {DOMRect} rect
 */
function atomKind(element, style, rect) {
  if (element instanceof HTMLInputElement && isInputButton(element)) return "button";
  if (FIELDS.has(element.localName)) return "input";
  const picture = Math.max(rect.width, rect.height) <= ICON_SIZE ? "icon" : "image";
  if (MEDIA.has(element.localName)) return picture;
  if (element.firstElementChild || element.shadowRoot || /\S/.test(element.textContent ?? "")) return null;
  if (element instanceof HTMLSlotElement || !rect.width || !rect.height) return null;
  if (style.backgroundImage.includes("url(") || style.maskImage !== "none") return picture;
  const hasGlyph = (/** @type {string} */ pseudo) => /^".*\S.*"/.test(getComputedStyle(element, pseudo).content);
  return rect.width <= 4 * parseFloat(style.fontSize) && (hasGlyph("::before") || hasGlyph("::after")) ? "icon" : null;
}

/**
 * Whether an element is drawn as a closed box, with only a line or two, or not at all.
 * @param {CSSStyleDeclaration} style
 * @param {Rgba} ground
 * @param {Rgba} behind
 * @returns {"box" | "line" | "none"}
 */
function paintOf(style, ground, behind, shadowed = style.boxShadow !== "none") {
  const filled = ground.some((channel, i) => Math.abs(channel - behind[i]) > 2);
  const pictured = style.backgroundImage !== "none" && style.backgroundClip !== "text";
  const borders = borderCount(style);
  if (filled || pictured || borders >= 3 || shadowed) return "box";
  return borders ? "line" : "none";
}

/**
 * Whether an element's content reads as one label: little of it (simple), without wide gaps (compact), and
 * about as wide as the element (snug). A copy of the label that waits out of sight, to roll in under the pointer, is none of it.
 * @param {Element} element
 * @param {DOMRect} rect
 */
function labelFit(element, rect) {
  if (rect.height > BUTTON_HEIGHT) return null;
  const rects = [];
  let texts = 0;
  const clips = !outset.asInFormat2 && getComputedStyle(element).overflow !== "visible";
  const shows = (/** @type {DOMRect} */ line) => !clips || Math.abs(line.y + line.height / 2 - rect.y - rect.height / 2) < rect.height / 2;
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT | NodeFilter.SHOW_ELEMENT);
  for (let node = walker.nextNode(); node && texts <= 3; node = walker.nextNode()) {
    if (isInk(node)) {
      const lines = [...textRects(node)].filter(shows);
      rects.push(...lines);
      if (lines.length) texts++;
    } else if (
      node instanceof Element &&
      (node.localName === "svg" || (!node.firstChild && node instanceof HTMLElement))
    )
      rects.push(node.getBoundingClientRect());
  }
  const drawn = rects.filter((part) => part.width);
  const span = Math.max(...drawn.map((part) => part.right)) - Math.min(...drawn.map((part) => part.left));
  const stacked = Math.max(...drawn.map((part) => part.top)) + 2 >= Math.min(...drawn.map((part) => part.bottom));
  return {
    simple: texts <= 1 || (texts <= 3 && !stacked),
    compact: span - drawn.reduce((sum, part) => sum + part.width, 0) <= 40 && drawn.every((part) => part.height <= 64),
    snug: rect.width - span <= 64 && rect.height <= 64,
  };
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function fieldTextWidth(element, style) {
  const field = /** @type {HTMLInputElement} */ (element);
  if (element.localName === "textarea" || /checkbox|radio|range|color|file/.test(field.type)) return 0;
  const text =
    element instanceof HTMLSelectElement ? element.selectedOptions[0]?.text : field.value || field.placeholder;
  pen.font = `${style.fontWeight} 100px ${style.fontFamily}`;
  return pen.measureText(text || " ").width / 100;
}

/**
 * The component that stands for a chosen element: its own, the one that it fills or holds, or a new one.
 * @param {Walk} walk
 * @param {number} at The element's node.
 * @returns {Shape}
 */
function componentFor(walk, at) {
  const { nodes } = walk;
  const { id, end, control } = nodes[at];
  const components = walk.shapes.filter((shape) => shape.kind !== "frame");
  const own = components.find((shape) => shape.node === at);
  const members = components.filter((shape) => shape.node > at && shape.node < end);
  const frame = walk.shapes.find((shape) => shape.node === at);
  if (own || (members.length === 1 && !(frame && control === at))) return own ?? members[0];
  if (members.length) {
    return { kind: "group", node: at, clipper: frame?.clipper ?? null, boxed: !!frame, texts: [], marks: [], members };
  }
  const within = new Set(nodes.slice(at, end).map((node) => node.id));
  const host = components.findLast((shape) => [...shape.texts, ...shape.marks].some((part) => within.has(part)));
  if (!host) return { kind: "image", node: at, clipper: null, boxed: true, texts: [], marks: [] };
  const texts = host.texts.filter((part) => within.has(part));
  const isAll = texts.length === host.texts.length;
  // A paragraph that only holds a button without paint stands for that button, which edits can then reach.
  if (isAll && !host.boxed && control === at && getComputedStyle(elementOf(id)).display.startsWith("inline-"))
    Object.assign(host, { node: at, kind: "link" });
  if (host.boxed || isAll) return host;
  const kind = texts.length ? (control >= 0 ? "link" : "text") : "icon";
  return { kind, node: at, clipper: host.clipper, boxed: false, texts, marks: texts.length ? [] : [id] };
}

/**
 * What opaque thing, such as a banner or another slide, lies over all of a box on the screen.
 * @param {Element} element
 * @param {number[]} edges Left, top, right, bottom.
 * @returns {Element | null}
 */
function coverOf(element, [left, top, right, bottom]) {
  if (getComputedStyle(element).pointerEvents === "none" || element.getRootNode() !== document) return null;
  const coverAt = (/** @type {number} */ t) => {
    for (const above of document.elementsFromPoint(left + t * (right - left), top + t * (bottom - top))) {
      if (above.contains(element) || element.contains(above)) return null;
      const style = getComputedStyle(above);
      const solid = rgba(style.backgroundColor)[3] > 0.9 || above.localName === "iframe";
      if (solid && style.opacity === "1" && isVisible(above)) return above;
    }
    return null;
  };
  return coverAt(0.5) && coverAt(0.1) && coverAt(0.9);
}
