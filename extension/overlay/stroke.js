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
  const [SLOW_PX_PER_MS, TURN_RADIANS, REACH_PX] = [0.35, 0.75, 24];
  const distance = (/** @type {Point} */ a, /** @type {Point} */ b) => Math.hypot(b.x - a.x, b.y - a.y);
  /** @type {(place: number, step: number) => Point} The first point in that direction beyond a hand's tremor. */
  const beyond = (place, step) => {
    let other = place;
    while (points[other + step] && distance(points[place], points[other]) < REACH_PX) other += step;
    return points[other];
  };
  const bends = points.map((point, place) => {
    const [from, to] = [beyond(place, -1), beyond(place, 1)];
    const [a, b] = [distance(from, point), distance(point, to)];
    const along = (point.x - from.x) * (to.x - point.x) + (point.y - from.y) * (to.y - point.y);
    const inner = Math.min(a, b) >= REACH_PX;
    return { turn: inner ? Math.acos(Math.max(-1, Math.min(1, along / a / b))) : 0, slow: a + b < SLOW_PX_PER_MS * (to.time - from.time), inner };
  });
  const isCorner = (/** @type {number} */ place) =>
    bends[place].turn > TURN_RADIANS && bends[place].turn >= Math.max(bends[place - 1].turn, bends[place + 1].turn);
  const meant = points.filter((_, place) => place === 0 || (done && place === points.length - 1) || (bends[place].inner && bends[place].slow) || isCorner(place));
  return [...new Set(meant.flatMap((point) => point.element ?? []))];
}
