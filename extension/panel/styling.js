// The controls for the selection's colours, sizes and spaces. They offer the site's own values first.

import { fill, handle, make, part, write } from "./parts.js";

/** @import {Selection, State} from "../worker/state.js" */

const PAINTS = { fill: "Fill", colour: "Text" };
/** @type {Record<string, [string, string]>} A label, and the whole name. */
const MEASURES = {
  size: ["Size", "Text size in pixels"],
  scale: ["Size %", "Size in percent"],
  weight: ["Weight", "Text weight"],
  above: ["Above", "Space above in pixels"],
  below: ["Below", "Space below in pixels"],
  height: ["Pad ↕", "Padding at the top and bottom in pixels"],
  width: ["Pad ↔", "Padding at the sides in pixels"],
};
let pasted = 0;

/**
 * The next of the site's own values or, where it has none that near, an ordinary step.
 * @param {Selection} selection
 * @param {string} control
 * @param {number} by 1 or -1.
 */
export function stepped({ values, offers }, control, by) {
  const now = Number(values[control]);
  const own = { size: offers.sizes, weight: offers.weights, scale: [] }[control] ?? offers.spaces;
  const step = { size: Math.max(1, Math.round(now / 8)), weight: 100, scale: 10 }[control] ?? 8;
  const near = own.map((value) => by * (value - now)).filter((far) => far >= 1 && far <= 3 * step);
  const next = now + by * (near.length ? Math.min(...near) : step);
  return control === "weight" ? Math.min(900, Math.max(100, next)) : Math.max({ size: 1, scale: 10 }[control] ?? Math.min(0, now), next);
}

/**
 * @param {HTMLElement} element
 * @param {Record<string, string>} data
 */
function withData(element, data) {
  Object.assign(element.dataset, data);
  return element;
}

/**
 * @param {string} control
 * @param {string} label
 * @param {string[]} colours
 */
function paintRow(control, label, colours) {
  const swatches = colours.map((colour) => {
    const swatch = make("button", { id: `${control}${colour}`, className: "swatch", title: colour, ariaLabel: `${label} ${colour}` });
    swatch.style.background = colour;
    return withData(swatch, { control, colour });
  });
  const other = make("input", { id: `own-${control}`, type: "color", title: "Another colour", ariaLabel: `${label}: another colour` });
  return make("div", {}, make("span", { className: "aside" }, label), ...swatches, withData(other, { control }));
}

/** @param {string} control */
function measureRow(control) {
  const [label, name] = MEASURES[control];
  const [less, more] = ["less", "more"].map((way, up) => withData(handle(`${way}-${control}`, way, `${name}: ${way}`), { control, by: up ? "1" : "-1" }));
  const input = withData(make("input", { id: `own-${control}`, type: "number", step: "any", ariaLabel: name }), { control });
  return make("div", {}, make("label", { className: "aside", htmlFor: input.id, title: name }, label), less, input, more);
}

/** @param {State} state */
export function renderSelection({ selection, pasted: taken }) {
  if (taken > pasted) [part("css").value, /** @type {any} */ (part("pasting")).open] = ["", false];
  const opens = (selection && part("styling").hidden) || taken > pasted;
  [pasted, part("styling").hidden] = [taken, !selection];
  if (opens) part("middle").scrollTo(0, 0);
  if (!selection) return;
  const { mark, values, offers, count, adjusted } = selection;
  write("selected", `${adjusted === null ? "" : "Adjust "}${mark.name}${count > 1 ? ` and ${count - 1} more` : ""}`);
  const paints = Object.entries(PAINTS).filter(([control]) => control in values);
  fill("paints", [paints, offers.colours], () => paints.map(([control, label]) => paintRow(control, label, offers.colours)));
  fill("measures", Object.keys(MEASURES).filter((control) => control in values), (controls) => controls.map(measureRow));
  for (const [control, value] of Object.entries(values)) {
    const input = part(`own-${control}`);
    // Only a new value replaces what is being typed.
    if (input.dataset.shown !== String(value) || input !== document.activeElement) input.value = input.dataset.shown = String(value === "" ? "#ffffff" : value);
    if (!(control in PAINTS)) continue;
    input.classList.toggle("own", Boolean(value) && !offers.colours.includes(String(value)));
    for (const colour of offers.colours) part(`${control}${colour}`).ariaPressed = String(colour === value);
  }
}
