// Which components a sketched stroke means.

/** @typedef {{x: number, y: number, time: number, element: number | null}} Point With the component under it. */

/**
 * A stroke takes the components where it starts, turns and ends, and those that it crosses slowly.
 * It passes over those that it sweeps across, so that it can reach beyond them.
 * @param {Point[]} points
 * @param {boolean} done Until then, the last point is not an end.
 * @returns {number[]}
 */
export function taken(points, done) {
  const [SLOW_PX_PER_MS, LINGER_MS, TURN_RADIANS, REACH_PX] = [0.35, 60, 0.75, 24];
  const distance = (/** @type {Point} */ a, /** @type {Point} */ b) => Math.hypot(b.x - a.x, b.y - a.y);
  /** @type {(place: number, step: number, inside: boolean) => Point} The first beyond a hand's tremor or, if `inside`, off the component. */
  const beyond = (place, step, inside) => {
    const isNear = (/** @type {Point} */ point) => distance(points[place], point) < REACH_PX && (!inside || point.element === points[place].element);
    let other = place;
    while (points[other + step] && isNear(points[other])) other += step;
    return points[other];
  };
  const turns = points.map((point, place) => {
    const [from, to] = [beyond(place, -1, false), beyond(place, 1, false)];
    const [a, b] = [distance(from, point), distance(point, to)];
    const along = (point.x - from.x) * (to.x - point.x) + (point.y - from.y) * (to.y - point.y);
    return Math.min(a, b) < REACH_PX ? 0 : Math.acos(Math.max(-1, Math.min(1, along / a / b)));
  });
  const meant = points.filter((point, place) => {
    const next = beyond(place, 1, true);
    const slow = next.time - point.time > Math.max(LINGER_MS, distance(point, next) / SLOW_PX_PER_MS);
    const corner = turns[place] > TURN_RADIANS && turns[place] >= Math.max(turns[place - 1], turns[place + 1]);
    return slow || corner || place === 0 || (done && place === points.length - 1);
  });
  return [...new Set(meant.flatMap((point) => point.element ?? []))];
}
