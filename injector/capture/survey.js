// What the markup and the styles say of each component of a capture. page/model.py makes sense of it.

const MOST_SURVEYED = 1500;
/** A paragraph of more links than this is a list, and none of them calls to action. */
const MOST_LINKS = 5;
/** @type {[string, string][]} The parts of a page that are not its content. The first that fits names the zone. */
const ZONES = [
  ["aside", "aside, [role=complementary], .sidebar, #sidebar"],
  ["footer", "footer, [role=contentinfo], .footer, #footer"],
  ["menu", "nav, [role=navigation], [role=menu], [role=tablist], .navbar, .pagination, .breadcrumb"],
];
const SWITCHES =
  "summary, [aria-expanded], [aria-haspopup]:not([aria-haspopup=dialog]), [aria-pressed], [aria-selected], " +
  "[role=tab], [role=radio], [type=reset]";
const CHOSEN = "[aria-pressed=true], [aria-selected=true], [aria-checked=true], :has(:checked), :checked + *";
const TEXT_FIELDS = "input:not([type=hidden], [type=submit], [type=button], [type=checkbox], [type=radio]), textarea";

/**
 * @param {string} name Of the capture.
 * @param {number} bottom How far down to go.
 * @param {boolean} withBanners
 */
function survey(name, bottom, withBanners) {
  refuseHugePage();
  const { nodes, shapes } = /** @type {Walk} */ (captures.get(name));
  const apertures = new Map();
  const near = shapes.filter(({ kind, node }) => kind !== "frame" && kind !== "group" && nodes[node].box[1] < bottom);
  const rows = new Map(near.slice(0, MOST_SURVEYED).map((shape) => [shape, measureShape(shape, nodes, apertures)]));
  const banners = withBanners ? findBanners(nodes, rows) : [];
  const main = document.querySelector("main");
  const backdrops = nodes.flatMap((node, at) => (MEDIA.has(node.tag) && node.box[2] > 300 && node.box[3] > 150 ? at : []));
  const components = shapes.flatMap((shape, place) => {
    const row = rows.get(shape);
    if (!row || banners.some(({ at }) => shape.node >= at && shape.node < nodes[at].end)) return [];
    return writersOf(shape, nodes).flatMap(([at, writer]) => {
      const facts = surveyed(shape, at, writer, nodes, main, backdrops);
      const above = withBanners && !banners.length && onScreen(row) ? coverOf(elementOf(nodes[at].id), row) : null;
      const cover = above && !nodes[at].pinned && isScrolledFrom(above) ? null : above;
      const hidesIt = cover && (isPinned(cover) ? !nodes[at].pinned : !cover.matches(":has(*), iframe") && !wordsOf(cover));
      return cover && !hidesIt ? [] : { shape: place, covered: Boolean(cover), ...facts }; // such as another slide
    });
  });
  const broken = withBanners ? [...document.images].flatMap((picture) => brokenPicture(picture, bottom)) : [];
  return { components, banners: banners.map((each) => each.banner), broken };
}

/**
 * Whether it is a bar at the foot of the screen, from under which scrolling brings the page.
 * @param {Element} cover
 */
function isScrolledFrom(cover) {
  const { top } = cover.getBoundingClientRect();
  return isPinned(cover) && top > innerHeight / 2 && document.documentElement.scrollHeight >= 2 * innerHeight - top;
}

/**
 * See BrokenPicture in page/survey.py. One that has collapsed is missed in the block around it.
 * @param {HTMLImageElement} picture
 * @param {number} bottom
 */
function brokenPicture(picture, bottom) {
  if (!picture.complete || picture.naturalWidth || !picture.currentSrc) return [];
  const isACounter = ["width", "height"].some((side) => /^[012](px)?$/.test(picture.getAttribute(side) ?? ""));
  if (isACounter || !picture.checkVisibility({ visibilityProperty: true, opacityProperty: true })) return [];
  const own = picture.getBoundingClientRect();
  const { x, y, width, height } = own.width ? own : /** @type {Element} */ (picture.parentElement).getBoundingClientRect();
  const shows = width > 2 && y < bottom && x + width > 0 && x < innerWidth;
  const file = picture.currentSrc.startsWith("data:") ? "" : (new URL(picture.currentSrc).pathname.split("/").at(-1) ?? "");
  return shows ? { element: idOf(picture), box: [x, y, width, Math.max(height, 16)], file: file.slice(-60) } : [];
}

/**
 * The node that a component stands for, and that of its first words. A paragraph of nothing but links stands for those.
 * @param {Shape} shape
 * @param {PageNode[]} nodes
 * @returns {[number, number][]}
 */
function writersOf(shape, nodes) {
  const writers = [];
  for (let i = shape.node; i < nodes[shape.node].end; i++) if (shape.texts.includes(nodes[i].id)) writers.push(i);
  const links = new Map(writers.toReversed().map((writer) => [nodes[writer].control, writer]));
  const onlyLinks = links.size > 0 && links.size <= MOST_LINKS && [...links.keys()].every((at) => at > shape.node);
  return onlyLinks ? [...links].reverse() : [[shape.node, writers[0] ?? shape.node]];
}

/**
 * See PageComponent in page/survey.py.
 * @param {Shape} shape
 * @param {number} at
 * @param {number} writer
 * @param {PageNode[]} nodes
 * @param {Element | null} main
 * @param {number[]} backdrops The nodes of large pictures.
 */
function surveyed(shape, at, writer, nodes, main, backdrops) {
  const { control } = nodes[writer];
  const node = nodes[at];
  const element = elementOf(node.id);
  const [style, written] = [getComputedStyle(element), getComputedStyle(elementOf(nodes[writer].id))];
  const isHeading = element.closest("h1, h2, h3, h4, h5, h6, [role=heading]");
  const picture = shape.kind === "image" ? element : shape.marks.length === 1 && elementOf(shape.marks[0]);
  const isBadge = control >= 0 && !shape.texts.length && picture && isStoreBadge(picture);
  const isControl = isBadge || shape.kind === "button" || (node.control === at && shape.texts.length > 0 && !isHeading);
  const kind = isControl ? "control" : shape.kind === "link" ? "text" : shape.kind;
  const under = backdrops.filter((i) => (i < at || i >= node.end) && holdsMiddle(nodes[i].box, node.box));
  const ground = isControl && !isBadge ? groundOf(nodes, at, under) : null;
  const behind = isControl ? (fieldUnder(element) ?? groundOf(nodes, node.parent, under)) : null;
  const form = isControl ? (element.closest("form") ?? fieldBeside(element)) : null;
  const floats = node.floats || (kind !== "image" && isSticker(nodes[node.parent]));
  const largest = Math.max(0, ...shape.texts.map((id) => fontSize(elementOf(id))));
  return {
    node: at,
    kind,
    words: isBadge ? wordsOf(picture).replace(/^\P{L}*$/u, "App store") : wordsOf(element),
    font: largest || node.font,
    level: isHeading ? Number(isHeading.localName[1]) || Number(isHeading.ariaLevel) || 2 : 0,
    zone: zoneOf(element, main),
    names: `${node.classes} ${element.id}`.slice(0, 400).toWellFormed(),
    href: (element.closest("a")?.getAttribute("href") ?? "").slice(0, 200).toWellFormed(),
    ink: rgba(written.color).slice(0, 3),
    strength: rgba(written.color)[3] * nodes[writer].opacity,
    ground: ground?.slice(0, 3) ?? null,
    behind: behind?.slice(0, 3) ?? null,
    outlined: borderCount(style) >= 3 || castsShadow(style),
    padded: parseFloat(style.paddingLeft) >= 8 && node.box[3] >= 1.7 * node.font,
    switches: isControl ? element.matches(SWITCHES) || isOption(element) : kind === "input" && !element.matches(TEXT_FIELDS),
    checked: isControl && element.matches(CHOSEN),
    struck: written.textDecorationLine.includes("line-through"),
    fields: form ? [...form.querySelectorAll(TEXT_FIELDS)].filter(isVisible).length : 0,
    searches: Boolean(form?.matches("[role=search], :has([type=search], [name=q], [name=s])")),
    code: Boolean(element.closest("pre")),
    scrolls: scrollsSideways(shape.clipper),
    floats,
    ornament: kind !== "control" && kind !== "input" && ((floats && !isHeading) || isOrnament(element, kind)),
  };
}

/**
 * @param {Clipper | null} clipper
 * @returns {boolean}
 */
function scrollsSideways(clipper) {
  if (!clipper || clipper.id < 0) return false;
  const element = elementOf(clipper.id);
  const isThePage = element.clientHeight >= 0.9 * innerHeight && element.clientWidth >= 0.95 * innerWidth;
  return (!isThePage && /auto|scroll/.test(getComputedStyle(element).overflowX)) || scrollsSideways(clipper.outer);
}

/**
 * Whether a label chooses an option. One that opens a file is an action.
 * @param {Element} element
 */
function isOption(element) {
  return element instanceof HTMLLabelElement && element.control?.getAttribute("type") !== "file";
}

/**
 * Whether a linked picture is the button of an app store.
 * @param {Element} picture
 */
function isStoreBadge(picture) {
  const { width, height } = picture.getBoundingClientRect();
  const clues = [wordsOf(picture), picture.getAttribute("src")?.slice(0, 200), picture.closest("a")?.href];
  return height <= 90 && width > 2 * height && /app[-_ ]?store|google[-_ ]?play|play\.google|apps\.apple/i.test(clues.join());
}

/**
 * @param {number[]} outer
 * @param {number[]} inner
 */
function holdsMiddle([left, top, width, height], [x, y, w, h]) {
  return Math.abs(x + w / 2 - left - width / 2) < width / 2 && Math.abs(y + h / 2 - top - height / 2) < height / 2;
}

/**
 * The colour behind a node's content, with a gradient as the mean of its colours. Null over a picture.
 * @param {PageNode[]} nodes
 * @param {number} at
 * @param {number[]} pictures Those that lie at the same place.
 * @returns {Rgba | null}
 */
function groundOf(nodes, at, pictures) {
  for (let i = at; i >= 0; i = nodes[i].parent) {
    if (pictures.some((picture) => picture > i && picture < nodes[i].end)) return null;
    const style = getComputedStyle(elementOf(nodes[i].id));
    const image = style.backgroundClip === "text" ? "none" : style.backgroundImage;
    if (image.includes("url(")) return null;
    const stops = image.match(/(rgba?|oklch|oklab|lab|lch|color)\([^)]*\)/g)?.map((stop) => rgba(stop));
    if (stops) {
      const shades = stops.map((stop) => over(stop, nodes[at].ground));
      const mean = (/** @type {number} */ k) => Math.round(shades.reduce((sum, c) => sum + c[k], 0) / shades.length);
      return [mean(0), mean(1), mean(2), 1];
    }
    if (rgba(style.backgroundColor)[3] > 0.5) break;
  }
  return nodes[at]?.ground ?? [255, 255, 255, 1];
}

/**
 * A header is a menu while it is no more than a bar. A taller one is a hero, and a card's footer is content.
 * @param {Element} element
 * @param {Element | null} main What holds this is no zone, whatever it is called.
 */
function zoneOf(element, main) {
  for (const [zone, selector] of ZONES) {
    const part = element.closest(selector);
    if (!part || part === document.body || part.contains(main)) continue;
    const { width, height } = part.getBoundingClientRect();
    if (zone === "footer" && (width < 0.6 * innerWidth || part.parentElement?.closest("article, section, form"))) continue;
    if (zone === "aside" && (height < 0.6 * innerHeight || width > 0.4 * innerWidth)) continue;
    return zone;
  }
  const header = element.closest("header, [role=banner]");
  const bar = header?.getBoundingClientRect();
  return bar && bar.height < 130 && bar.top < 130 && !header?.closest("main, article, section") ? "menu" : "";
}

/**
 * The small block in which a control stands with a field, where there is no form.
 * @param {Element} control
 */
function fieldBeside(control) {
  const blocks = [control.parentElement, control.parentElement?.parentElement];
  return blocks.find((block) => block && block.clientHeight < 200 && block.querySelector(TEXT_FIELDS)) ?? null;
}

/**
 * A caption over a picture floats too, but it is content: it has a heading or a control.
 * @param {PageNode} node
 */
function isSticker(node) {
  return node.floats && !elementOf(node.id).querySelector("h1, h2, h3, h4, a[href], button");
}

/**
 * Whether the markup says that it only adorns the page.
 * @param {Element} element
 * @param {string} kind
 */
function isOrnament(element, kind) {
  if (element.closest("[aria-hidden=true], [role=presentation], [role=none]")) return true;
  if (kind !== "image" || wordsOf(element)) return false;
  return element.getAttribute("alt") === "" || !element.matches("img, video, iframe, canvas, :has(title, text)");
}

/**
 * Words for a picture that has none: its drawing's title, or those of the link around it.
 * @param {Element} element
 */
function borrowedWords(element) {
  if (element instanceof HTMLElement && element.isContentEditable) return "";
  const title = element instanceof SVGElement && element.querySelector("title")?.textContent?.trim();
  const control = element.closest(CONTROLS);
  const own = title ? title.slice(0, 120).toWellFormed() : "";
  return own || (control && !control.textContent?.trim() ? wordsOf(control) : "");
}

const surveyCommands = {
  survey,

  /** @param {[number, string][]} named Elements, each with its words so far. */
  betterWords: (named) => named.map(([id, words]) => words || borrowedWords(elementOf(id))),
};
