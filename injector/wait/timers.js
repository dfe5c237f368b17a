// Lets us stop the carousels and countdowns of a page that keeps the real time. Like clock.js, this runs in the page's own
// world, before its scripts.

/** Once `vflow.timersStopped` is set on the window, its long timers pass without effect. */
function watchTimers() {
  /** In milliseconds. Shorter ones may be the page's answer to a scroll or a resize. */
  const LONG = 1000;
  /** @type {ProxyHandler<any>} */
  const stoppable = {
    apply(set, scope, [act, delay, ...rest]) {
      const unlessStopped = (/** @type {unknown[]} */ ...given) => Symbol.for("vflow.timersStopped") in window || act.apply(window, given);
      return Reflect.apply(set, scope, [typeof act === "function" && delay >= LONG ? unlessStopped : act, delay, ...rest]);
    },
  };
  window.setTimeout = new Proxy(setTimeout, stoppable);
  window.setInterval = new Proxy(setInterval, stoppable);
}
