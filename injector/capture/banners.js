// Finds what lies over a page until a visitor answers it: a cookie notice, a dialog, and the veil behind one.

const CONSENT = /cookie|consent|gdpr|onetrust|usercentrics|didomi|쿠키|куки|クッキー|çerez|ciasteczk|eväste/i;
const DIALOG = "dialog, [role=dialog], [role=alertdialog], [aria-modal=true]";
const GRID = { across: 16, down: 20 };
/** The share of the screen from which a layer is a banner, even if nothing in its markup says so. */
const LARGE_LAYER = 0.25;

/**
 * See Banner in page/survey.py. `at` is its node.
 * @param {PageNode[]} nodes
 * @param {Map<Shape, number[]>} rows The components, and their edges.
 */
function findBanners(nodes, rows) {
  const found = [];
  for (let at = 0; at < nodes.length; at++) {
    const node = nodes[at];
    const element = elementOf(node.id);
    if (node.tag === "html" || node.tag === "body" || !(node.pinned || element.matches(DIALOG))) continue;
    const { position } = getComputedStyle(element);
    const isDialog = element.matches(DIALOG) && position !== "static" && position !== "relative";
    if (position !== "fixed" && position !== "sticky" && !isDialog) continue;
    const beneath = [...rows].filter(([shape]) => shape.node < at || shape.node >= node.end);
    if (!beneath.length || element.querySelector("main")) continue;
    const words = element instanceof HTMLElement ? element.innerText.slice(0, 2000) : "";
    const links = element.querySelectorAll("a[href]").length;
    const asks = isDialog || Boolean(element.querySelector(DIALOG)?.checkVisibility());
    const consent = CONSENT.test(`${element.id} ${node.classes}`) || (links < 5 && CONSENT.test(words));
    const [, top, width, height] = node.box;
    const isLarge = width * height >= LARGE_LAYER * innerWidth * innerHeight;
    if (!asks && !consent && (!isLarge || position === "sticky")) continue;
    const host = lightHost(element);
    const points = pointsUnder(host);
    const share = host.matches("dialog:modal") ? 1 : points.length / (GRID.across * GRID.down);
    const hides = (/** @type {number[]} */ [left, top, right, bottom]) =>
      points.some(([x, y]) => x >= left - 20 && x <= right + 20 && y >= top - 20 && y <= bottom + 20);
    // A side bar is large too, but the page makes room for it.
    const isOver = share >= LARGE_LAYER && beneath.some(([, row]) => hides(row) && isUnder(host, row));
    const isSheet = share >= LARGE_LAYER && top > 0 && width > 0.6 * innerWidth && links < 5 && share < 0.7;
    if (!share || !(asks || consent || isOver || isSheet)) continue;
    const title = element.querySelector("h1, h2, h3, h4, h5, [role=heading]") ?? element;
    const parts = nodes.slice(at, node.end).map((each) => each.id);
    const veiled = beneath.filter(([, row]) => share === 1 || isUnder(host, row)).map(([shape]) => nodes[shape.node].id);
    const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
    const [x, y] = [Math.min(...xs), Math.min(...ys)];
    const box = width && height ? node.box : [x, y, Math.max(...xs) - x, Math.max(...ys) - y];
    found.push({ at, banner: { element: idOf(host), words: wordsOf(title), box, share, parts, veiled } });
    at = node.end - 1;
  }
  return found;
}

/**
 * The element itself or, in a shadow root, the host that a selector can reach.
 * @param {Element} element
 * @returns {Element}
 */
function lightHost(element) {
  const root = element.getRootNode();
  return root instanceof ShadowRoot ? lightHost(root.host) : element;
}

/**
 * Whether a layer is on top at a point of the screen, or under other layers only, and paints something there.
 * @param {Element} layer
 * @param {number} x
 * @param {number} y
 */
function liesAt(layer, x, y) {
  for (const element of document.elementsFromPoint(x, y)) {
    if (!layer.contains(element)) {
      if (element.contains(layer) || !isPinned(element)) return false;
      continue;
    }
    const { backgroundColor, backgroundImage, backdropFilter } = getComputedStyle(element);
    const painted = rgba(backgroundColor)[3] > 0.15 || backgroundImage !== "none" || backdropFilter !== "none";
    if (painted || element.shadowRoot || MEDIA.has(element.localName)) return true;
  }
  return false;
}

/**
 * @param {Element | null} element
 * @returns {boolean}
 */
function isPinned(element) {
  return element !== null && (getComputedStyle(element).position === "fixed" || isPinned(element.parentElement));
}

/**
 * The points of a grid over the screen at which a layer lies.
 * @param {Element} layer
 */
function pointsUnder(layer) {
  const points = Array.from({ length: GRID.across * GRID.down }, (_, i) => [
    (((i % GRID.across) + 0.5) * innerWidth) / GRID.across,
    ((Math.floor(i / GRID.across) + 0.5) * innerHeight) / GRID.down,
  ]);
  return points.filter(([x, y]) => liesAt(layer, x, y));
}

/**
 * @param {Element} layer
 * @param {number[]} edges Of a component. Its middle decides.
 */
function isUnder(layer, [left, top, right, bottom]) {
  return right > left && liesAt(layer, (left + right) / 2, (top + bottom) / 2);
}
