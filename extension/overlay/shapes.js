// The overlay's marks, as SVG.

import { gapTo } from "./picking.js";

/** @import {Box, Screen} from "../worker/state.js" */

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
export function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * An outline that shows on light and dark pages alike.
 * @param {Box} box
 * @param {string} kind
 */
export function frame([x, y, w, h], kind, gap = 4) {
  const place = { x: x - gap, y: y - gap, width: w + 2 * gap, height: h + 2 * gap, rx: 6 };
  return shape("g", { class: `frame ${kind}` }, shape("rect", { ...place, class: "halo" }), shape("rect", place));
}

/**
 * @param {string} line Path data.
 * @param {number[][]} head
 */
export function arrow(line, head) {
  return [shape("path", { d: line, class: "halo" }), shape("path", { d: line, class: "line" }), shape("polygon", { points: String(head) })];
}

/**
 * The centre of a marker beside a box: to its left if that is free and on the screen, or else further round it.
 * @param {Box} box
 * @param {number} radius
 * @param {Box[]} taken
 * @param {Box[]} content The page's components, which it covers only if there is no other place.
 */
export function freePlace([x, y, w, h], radius, taken, content = []) {
  const level = y + Math.min(h / 2, 28);
  const ring = (/** @type {number} */ gap) => {
    const along = [0, 1, 2, 3, 4].map((step) => x + radius + 2.5 * radius * step).filter((at, step) => !step || at < x + w);
    const down = [0, 1, 2].map((step) => level + 2.5 * radius * step).filter((at, step) => !step || at < y + h);
    return [...down.map((at) => [x - gap, at]), ...along.map((at) => [at, y - gap]), [x + w + gap, level], ...along.map((at) => [at, y + h + gap])];
  };
  // Past a label on the left is mostly margin, where above and below lie the page's other lines.
  const places = [...[radius + 6, 4 * radius + 6].map((gap) => [x - gap, level]), ...[radius + 6, 3 * radius + 8, 5 * radius + 10].flatMap(ring)];
  const shows = (/** @type {number[]} */ [cx, cy]) => cx >= radius && cx <= innerWidth - radius && (cy >= radius || y < 0);
  /** @type {(boxes: Box[]) => (place: number[]) => boolean} */
  const clearOf = (boxes) => ([cx, cy]) => boxes.every(([left, top, width, height]) => Math.max(left - cx, cx - left - width, top - cy, cy - top - height) >= radius);
  const beside = content.filter(([left, top, width, height]) => !(left <= x + 1 && top <= y + 1 && left + width >= x + w - 1 && top + height >= y + h - 1));
  const free = places.filter(shows).filter(clearOf(taken));
  // A marker beyond a neighbour would seem to be the neighbour's.
  const isOwn = (/** @type {number[]} */ [cx, cy]) => [0.25, 0.5, 0.75].every((share) => beside.every((box) => gapTo(box, cx + share * (Math.min(Math.max(cx, x), x + w) - cx), cy + share * (Math.min(Math.max(cy, y), y + h) - cy)) > 0));
  const corner = [[x, y], [x + w, y]].filter(shows).find(clearOf(taken));
  return free.filter(clearOf(beside)).find(isOwn) ?? corner ?? free[0] ?? [x + radius + 4, level];
}

/**
 * Numbered markers beside the steps, joined by arrows.
 * @param {(Box | null)[]} boxes Null for a step that is not on the page.
 * @param {number} weakest
 * @param {Box[]} labels Other marks, which no marker may cover.
 * @param {Box[]} content
 * @param {boolean} whole Otherwise only the markers show, which leaves the page's own looks to be judged.
 */
export function pathMarks(boxes, weakest, labels, content, whole) {
  const RADIUS = 14;
  const taken = [...labels];
  const steps = boxes.flatMap((box, place) => {
    if (!box) return [];
    const centre = freePlace(box, RADIUS + 2, taken, content);
    taken.push([centre[0] - RADIUS, centre[1] - RADIUS, 2 * RADIUS, 2 * RADIUS]);
    return [{ box, place, centre }];
  });
  const arrows = steps.slice(1).map(({ centre: [x2, y2], place }, before) => {
    const [x1, y1] = steps[before].centre;
    const length = Math.hypot(x2 - x1, y2 - y1);
    if (length < 2 * RADIUS + 14) return "";
    // Bending to the left keeps an arrow off the text that its markers stand beside.
    const bend = (y2 >= y1 ? 1 : -1) * Math.min(0.2, 70 / length);
    const [cx, cy] = [Math.max(6, (x1 + x2) / 2 - bend * (y2 - y1)), (y1 + y2) / 2 + bend * (x2 - x1)];
    const toward = (/** @type {number} */ x, /** @type {number} */ y) => [cx - x, cy - y].map((d) => d / Math.hypot(cx - x, cy - y));
    const [[ax, ay], [bx, by]] = [toward(x1, y1), toward(x2, y2)];
    const back = (/** @type {number} */ far, aside = 0) => [x2 + bx * far - by * aside, y2 + by * far + bx * aside];
    const line = `M${x1 + ax * RADIUS} ${y1 + ay * RADIUS}Q${cx} ${cy} ${back(RADIUS + 11)}`;
    return shape("g", { class: place === weakest ? "arrow weakest" : "arrow" }, ...arrow(line, [back(RADIUS + 2), back(RADIUS + 14, 6), back(RADIUS + 14, -6)]));
  });
  const markers = steps.map(({ centre: [x, y], place }) =>
    shape("g", { class: "marker" }, shape("circle", { cx: x, cy: y, r: RADIUS }), shape("text", { x, y }, String(place + 1))),
  );
  return whole ? [...steps.map(({ box }) => frame(box, "step")), ...arrows, ...markers] : markers;
}

/** @param {number} y The row at which visitors begin. */
export function startMark(y) {
  const flag = shape("g", { class: "marker" }, shape("rect", { x: 8, y: y - 11, width: 56, height: 22, rx: 11 }), shape("text", { x: 36, y }, "Start"));
  return shape("g", { class: "flow" }, frame([-8, y, innerWidth + 16, 0.1], "locked", 0), flag);
}

/** @param {Box} box */
export function lockMark(box) {
  const padlock = shape("path", { d: "M-4.5 -1h9v6.5h-9zM-2.5 -1v-2a2.5 2.5 0 0 1 5 0v2" });
  const place = `translate(${Math.min(box[0] + box[2] + 6, innerWidth - 12)} ${Math.max(box[1] - 6, 12)})`;
  return shape("g", { class: "lock" }, frame(box, "locked", 7), shape("g", { class: "marker", transform: place }, shape("circle", { r: 11 }), padlock));
}

/**
 * @param {Screen["flow"]} flow
 * @returns {SVGElement[]} Its lines and its labels, between which the path goes.
 */
export function flowMarks({ frames, labels, arrows }) {
  const pills = labels.map(({ text, box: [x, y, width, height] }) =>
    shape("g", { class: "marker" }, shape("rect", { x, y, width, height, rx: height / 2 }), shape("text", { x: x + width / 2, y: y + height / 2 }, text)),
  );
  const links = arrows.map(({ line, head }) => shape("g", { class: "arrow" }, ...arrow(`M${line.join("L")}`, head)));
  return [shape("g", { class: "flow" }, ...frames.map((box) => frame(box, "", 0)), ...links), shape("g", { class: "flow" }, ...pills)];
}
