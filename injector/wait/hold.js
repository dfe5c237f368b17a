// Holds a page still while we work on it, and lets it go again as it was.

const STILL = `
  :not(#_):not(#_), :not(#_):not(#_)::before, :not(#_):not(#_)::after {
    transition-duration: 0s !important; transition-delay: 0s !important; caret-color: transparent !important;
    scroll-behavior: auto !important; overflow-anchor: none !important;
  }`;

/**
 * What we stopped, and how to set it going again.
 * @type {Map<object, () => void>}
 */
const stopped = new Map();
/** @type {Set<HTMLVideoElement>} */
const rewound = new Set();
/**
 * The videos on the screen that have a frame, and whether the screen is known to show it.
 * @type {Map<HTMLVideoElement, boolean>}
 */
const videosShown = new Map();
/** @type {Animation[]} */
let videoCovers = [];
/** The variant that stays on the page between jobs. */
let variant = "";

function hold() {
  everything();
  setSheet("still", STILL);
}

/** Undo everything but the variant. */
function release() {
  reinstate();
  unmask();
  forgetRevealed();
  for (const name of sheets.keys()) if (name !== "still") setSheet(name, "");
  setSheet("variant", variant);
  returnScrollers();
  restoreHeaders();
  document.documentElement.getBoundingClientRect(); // styles take effect while transitions are still off
  setSheet("still", "");
  for (const restart of stopped.values()) restart();
  stopped.clear();
  rewound.clear();
  videosShown.clear();
  uncoverVideos();
  stopNoticing();
  stopWatchingLater();
  captures.clear();
  outset.asInFormat2 = false;
  unrolled = null;
  unscrolled = undefined;
}

/**
 * End the animations that end, and put endless ones and videos at their start.
 * @returns {boolean} Whether a video has yet to show its first frame.
 */
function stopMotion() {
  let busy = false;
  const { roots, movers } = everything();
  for (const root of roots) root.getAnimations().forEach(stopAnimation);
  for (const mover of movers) {
    if (mover.localName === "video") busy = stopVideo(/** @type {HTMLVideoElement} */ (mover)) || busy;
    else stopDrawing(/** @type {SVGElement} */ (mover).ownerSVGElement);
  }
  return busy;
}

/** @param {Animation} animation */
function stopAnimation(animation) {
  const { currentTime, playState, playbackRate, timeline } = animation;
  if (playState !== "running" || !playbackRate || !timeline || "source" in timeline) return;
  version++; // the page may react
  if (Number.isFinite(animation.effect?.getComputedTiming().endTime)) animation.finish();
  else {
    stopped.set(animation, () => Object.assign(animation, { currentTime }).play());
    animation.pause();
    animation.currentTime = 0;
  }
}

/**
 * @param {HTMLVideoElement} video
 * @returns {boolean} Whether it has yet to show its first frame.
 */
function stopVideo(video) {
  const { currentTime } = video;
  // A video with autoplay counts as paused until enough of it has arrived, and would then start by itself.
  // A muted one also waits until the browser has noticed that it is on the screen.
  const starting = video.autoplay && (video.readyState < video.HAVE_ENOUGH_DATA || video.muted) && !video.played.length;
  const playing = !video.paused || (starting && !stopped.has(video));
  if (playing || (video.ended && currentTime)) {
    stopped.set(video, () => {
      video.currentTime = currentTime;
      if (playing) video.play().catch(() => {});
    });
    video.pause();
    rewound.delete(video);
  }
  // Seeking also takes away its poster, which it would not show had it loaded sooner.
  if (stopped.has(video) && !rewound.has(video) && video.readyState >= video.HAVE_METADATA) {
    rewound.add(video);
    video.currentTime = 0;
  }
  const expected = video.networkState === video.NETWORK_LOADING || (video.autoplay && video.readyState > 0);
  const hasFrame = video.readyState >= video.HAVE_CURRENT_DATA && !video.seeking;
  const inView = showsThroughFrames(video);
  if (hasFrame && inView) videosShown.set(video, videosShown.get(video) ?? false);
  else videosShown.delete(video);
  return inView && !hasFrame && (video.seeking || expected);
}

/**
 * On the screen, with every frame that it is in.
 * @param {Element} element
 * @returns {boolean}
 */
function showsThroughFrames(element) {
  const frame = element.ownerDocument === document ? null : element.ownerDocument.defaultView?.frameElement;
  return isOnScreen(element) && (!frame || showsThroughFrames(frame));
}

/**
 * Chromium drops a video's frame if the display has not yet taken the one before, and a paused video sends no other:
 * the wrong picture then stays, whatever the element reports. It does send its frame again on coming back into view.
 * So move the picture out of each video that has a new frame, until `uncoverVideos`.
 * @returns {boolean} Whether there are any.
 */
function coverVideos() {
  hideSpinners();
  for (const [video, shown] of videosShown) {
    if (!shown) videoCovers.push(video.animate({ objectPosition: "-99999px" }, { fill: "forwards" }));
    videosShown.set(video, true);
  }
  return videoCovers.length > 0;
}

/** No selector reaches the spinner of a video's controls, which turns for a second after loading. Their bar stays. */
function hideSpinners() {
  const videos = [...document.querySelectorAll("video[controls]")].filter((video) =>
    video.checkVisibility({ visibilityProperty: true }),
  );
  const controls = `video:is(${videos.map(pathFromRoot)})::-webkit-media-controls`;
  const css = `${controls} { visibility: hidden } ${controls}-enclosure { visibility: visible }
    ${controls}-panel { transition: none !important }`;
  setSheet("spinners", videos.length ? css : "");
}

function uncoverVideos() {
  for (const cover of videoCovers) cover.cancel();
  videoCovers = [];
}

/** @param {SVGSVGElement | null} drawing */
function stopDrawing(drawing) {
  if (!drawing || drawing.animationsPaused()) return;
  const time = drawing.getCurrentTime();
  stopped.set(drawing, () => {
    drawing.setCurrentTime(time);
    drawing.unpauseAnimations();
  });
  drawing.pauseAnimations();
  drawing.setCurrentTime(60); // past the end of any that draws itself in
}
