// Where a drag would put an element among its siblings.

import { boxAround, gapTo, lineOf } from "./picking.js";

/** @import {Box} from "../worker/state.js" */
/** @typedef {{unit: Element, order: Element[], line: Box}} Drop What moves, its siblings as they would then lie, and the gap that it takes. */

/**
 * @param {Element} element
 * @returns {Element[]} It and the siblings that take up room, in the order in which they show.
 */
export function siblingsOf(element) {
  const inFlow = (/** @type {Element} */ each) => each.checkVisibility() && Math.min(...boxAround(each).slice(2)) >= 1 && !/absolute|fixed/.test(getComputedStyle(each).position);
  const orderOf = (/** @type {Element} */ each) => Number(getComputedStyle(each).order);
  return [...(element.parentElement?.children ?? [])].filter(inFlow).sort((a, b) => orderOf(a) - orderOf(b));
}

/**
 * Once the pointer leaves an element's block, the drag takes that block along, as a card by its heading.
 * @param {Element} element
 * @param {number} x
 * @param {number} y
 * @returns {Drop | null} Null where it would stay in its place.
 */
export function dropAt(element, x, y) {
  const REACH = 24;
  const holds = (/** @type {Element} */ each) => each.parentElement && gapTo(boxAround(each.parentElement), x, y) <= REACH;
  const unit = lineOf(element).find((each) => holds(each) && siblingsOf(each).length > 1 && siblingsOf(each).includes(each));
  if (!unit) return null;
  const all = siblingsOf(unit);
  const [near] = all.toSorted((a, b) => gapTo(boxAround(a), x, y) - gapTo(boxAround(b), x, y));
  if (near === unit) return null;
  const [at, [left, top, w, h]] = [all.indexOf(near), boxAround(near)];
  const beside = [at + 1, at - 1].find((place) => all[place] && boxAround(all[place])[1] < top + h - 2 && top < all[place].getBoundingClientRect().bottom - 2);
  const [axis, other] = [beside === undefined ? 1 : 0, beside ?? (all[at + 1] ? at + 1 : at - 1)];
  const forwards = boxAround(all[other])[axis] > [left, top][axis] === other > at;
  const isFar = axis ? y > top + h / 2 : x > left + w / 2;
  const order = all.filter((each) => each !== unit);
  order.splice(order.indexOf(near) + Number(isFar === forwards), 0, unit);
  if (order.every((each, place) => each === all[place])) return null;
  return { unit, order, line: axis ? [left, isFar ? top + h + 3 : top - 7, w, 4] : [isFar ? left + w + 3 : left - 7, top, 4, h] };
}
