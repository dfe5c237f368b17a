// Waits for a page to come to rest.

/** A script that hears of a scroll in one frame often acts on it in the next. */
const CALM_FRAMES = 2;
/** How long a loading screen is waited for, in all. One that stays longer is part of the page. */
const LOADING_SCREEN_MS = 5000;
let loadingScreenSince = Infinity;

/** @param {number} ms */
function sleep(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/**
 * Let the page's scripts and observers react to a new size, style or scroll position.
 * @returns {Promise<boolean>} Whether a video has yet to show its first frame.
 */
async function nextFrame() {
  const heard = new Promise((resolve) => {
    const observer = new IntersectionObserver(() => resolve(observer.disconnect()));
    observer.observe(document.documentElement);
  });
  await Promise.race([heard, sleep(document.hidden ? 200 : 1000)]); // a hidden tab draws no frames
  await sleep(0);
  return stopMotion();
}

/** @param {Element} element */
function isOnScreen(element) {
  return onScreen(edgesOf(element.getBoundingClientRect()));
}

/**
 * A fingerprint of what a canvas shows, since drawing is no mutation.
 * @param {HTMLCanvasElement} canvas
 */
function drawingOf(canvas) {
  const copy = /** @type {OffscreenCanvasRenderingContext2D} */ (
    new OffscreenCanvas(128, 96).getContext("2d", { willReadFrequently: true })
  );
  try {
    copy.drawImage(canvas, 0, 0, 128, 96);
    return new Int32Array(copy.getImageData(0, 0, 128, 96).data.buffer).reduce((hash, pixel) => (hash * 31 + pixel) | 0);
  } catch {
    return 0; // empty, or painted from another origin
  }
}

function canvasState() {
  return [...document.querySelectorAll("canvas")].filter(isOnScreen).map(drawingOf).join();
}

function isLoading() {
  if (document.readyState !== "complete" || document.fonts.status === "loading") return true;
  return [...document.images].some((image) => {
    if (image.complete || !image.checkVisibility()) return false;
    if (image.loading === "lazy" && !image.currentSrc && !isExposed(image)) return false; // it has not been asked for
    const { left, top, right, bottom } = image.getBoundingClientRect();
    return onScreen([left, top, right + 1, bottom + 1]); // it may have no size until it arrives
  });
}

/**
 * Whether no ancestor clips all of an element away, as a closed accordion or a carousel does.
 * @param {Element} element
 * @param {number} least The width and height that must be left of it.
 */
function isExposed(element, least = 0) {
  const clippers = lineOf(element).slice(1, -2).filter((outer) => getComputedStyle(outer).overflow !== "visible");
  const [left, top, right, bottom] = clippers
    .map((outer) => edgesOf(outer.getBoundingClientRect()))
    .reduce(meet, edgesOf(element.getBoundingClientRect()));
  return right - left >= least && bottom - top >= least && clippers.every((outer) => outer.clientHeight > 0);
}

/** Whether scripts have yet to render the page. */
function isBlank() {
  return document.scripts.length > 0 && !(document.body && showsContent(document.body));
}

/** @param {number} now */
function awaitsALoadingScreen(now) {
  if (now - loadingScreenSince > LOADING_SCREEN_MS || !document.scripts.length || !showsALoadingScreen()) return false;
  loadingScreenSince = Math.min(loadingScreenSince, now);
  return true;
}

/** That is an opaque layer over the whole page, with next to no words and nothing to use. */
function showsALoadingScreen() {
  const stack = document.elementsFromPoint(innerWidth / 2, innerHeight / 2);
  const layer = stack.findLast((each) => {
    const { width, height } = each.getBoundingClientRect();
    return width >= 0.95 * innerWidth && height >= 0.95 * innerHeight && getComputedStyle(each).position === "fixed";
  });
  if (!(layer instanceof HTMLElement) || !layer.contains(stack[0])) return false;
  const isOpaque = stack
    .flatMap((each) => (layer.contains(each) ? [getComputedStyle(each)] : []))
    .some(({ backgroundColor, backgroundImage }) => rgba(backgroundColor)[3] > 0.9 || /gradient\((?!.*rgba)/.test(backgroundImage));
  const isBare = isOpaque && layer.innerText.trim().length < 30 && !layer.querySelector("a[href], button, input, iframe");
  return isBare && document.body.innerText.trim().length > layer.innerText.trim().length;
}

/**
 * @param {Node} node
 * @returns {boolean}
 */
function showsContent(node) {
  if (!(node instanceof Element)) return isInk(node) && textRects(node).length > 0;
  if (MEDIA.has(node.localName) || FIELDS.has(node.localName)) return isOnScreen(node);
  for (const child of drawnChildren(node)) if (showsContent(child)) return true;
  return false;
}

/**
 * Wait for fonts, images and content, then until nothing has changed for a moment.
 * @param {object} limits In milliseconds.
 * @param {number} limits.loading
 * @param {number} limits.moving
 * @param {number | null} limits.quiet Null if the page's timers stand still: the first quiet frame is then its last.
 * @returns {Promise<"still" | "loading" | "moving">}
 */
async function settle({ loading, moving, quiet }) {
  const start = performance.now();
  // On a real clock, an advert or a tracker in a frame may never rest.
  const changes = () => pageVersion() - (quiet === null ? 0 : framesVersion);
  let [loaded, lastChange, canvases, calmFrames] = [start, start, "", 0];
  for (;;) {
    const before = changes();
    const waits = (await nextFrame()) || isLoading();
    const now = performance.now();
    if (waits && now - start > loading) return "loading";
    if (waits) loaded = now;
    const drawn = quiet === null ? "" : canvasState();
    calmFrames++;
    const rested = quiet === null || (now - lastChange >= quiet && (calmFrames >= CALM_FRAMES || !document.scripts.length));
    const stirred = waits || changes() !== before || drawn !== canvases || (rested && quiet !== null && isBlank());
    const isEnding = stirred ? now - loaded > moving : rested;
    const veiled = isEnding && quiet !== null && awaitsALoadingScreen(now);
    if (veiled) loaded = now;
    if (stirred || veiled) [lastChange, calmFrames] = [now, 0];
    else if (rested) break;
    canvases = drawn;
    if (now - loaded > moving) return "moving";
  }
  const late = [...document.images].filter((image) => image.complete && image.decoding === "async" && isOnScreen(image));
  await Promise.race([Promise.allSettled(late.map((image) => image.decode())), sleep(1000)]);
  return "still";
}
