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
/**
 * Videos that we have rewound, with the time until which each may take to show its first frame.
 * @type {Map<HTMLVideoElement, number>}
 */
const rewinding = new Map();
/** How long a rewound video may take to show it, in milliseconds. One that is off the screen never does. */
const REWINDING = 1000;
/** A frame is announced a moment before a screenshot would show it. */
const PRESENTING = 150;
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
  document.documentElement.getBoundingClientRect(); // styles take effect while transitions are still off
  setSheet("still", "");
  for (const restart of stopped.values()) restart();
  stopped.clear();
  rewinding.clear();
  stopNoticing();
  stopWatchingLater();
  captures.clear();
  unrolled = null;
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
    rewinding.delete(video);
  }
  // Seeking also takes away its poster, which it would not show had it loaded sooner.
  if (stopped.has(video) && !rewinding.has(video) && video.readyState >= video.HAVE_METADATA) rewind(video);
  const expected = video.networkState === video.NETWORK_LOADING || (video.autoplay && video.readyState > 0);
  const arriving = expected && video.readyState < video.HAVE_CURRENT_DATA;
  if ((video.seeking || arriving) && rewinding.has(video)) rewinding.set(video, performance.now() + REWINDING);
  return isOnScreen(video) && (video.seeking || arriving || performance.now() < (rewinding.get(video) ?? 0));
}

/**
 * Seeking ends before the new frame is drawn, so wait to hear of the frame itself.
 * @param {HTMLVideoElement} video
 */
function rewind(video) {
  /** @type {VideoFrameRequestCallback} A later frame may have been on its way to the screen. */
  const onFrame = (_, { mediaTime }) => {
    if (video.seeking || mediaTime > 0) video.requestVideoFrameCallback(onFrame);
    else rewinding.set(video, performance.now() + PRESENTING);
  };
  video.currentTime = 0;
  rewinding.set(video, performance.now() + REWINDING);
  video.requestVideoFrameCallback(onFrame);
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
