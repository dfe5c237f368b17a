// Lets us stop the carousels and countdowns of a page that keeps the real time. Like clock.js, this runs in the page's own
// world, before its scripts.

/** Once `vflow.timersStopped` is set on the window, its long timers pass without effect. */
function watchTimers() {
  /** @type {(long: number) => ProxyHandler<any>} */
  const stoppable = (long) => ({
    apply(set, scope, [act, delay, ...rest]) {
      const unlessStopped = (/** @type {unknown[]} */ ...given) => Symbol.for("vflow.timersStopped") in window || act.apply(window, given);
      return Reflect.apply(set, scope, [typeof act === "function" && delay >= long ? unlessStopped : act, delay, ...rest]);
    },
  });
  window.setTimeout = new Proxy(setTimeout, stoppable(2500)); // a shorter one may bring content
  window.setInterval = new Proxy(setInterval, stoppable(1000));
}
