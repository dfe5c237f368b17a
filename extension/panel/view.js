// Shows the worker's state in the panel.

import { briefOf } from "../worker/state.js";
import { check, fill, handle, icon, make, part, write } from "./parts.js";
import { renderAudit, renderEdits } from "./results.js";
import { renderSelection } from "./styling.js";

/** @import {Forecast, Mark, State} from "../worker/state.js" */

const VIEWPORTS = ["1920x1080", "1440x900", "1280x800", "1024x768"];
const DEVICES = { tablet: "Tablet", phone: "Phone" };
const HINTS = {
  path: "Click things in order, or sketch a stroke through them. Press W for the block around, N to narrow.",
  style: "Click something to change its looks, or drag it among its neighbours. Changes in DevTools count too.",
  start: "Click the section or heading at which visitors begin, as if they had followed a link there.",
  lock: "Click the components whose styles must stay as they are.",
  region: "Drag out a part of the first screen, such as a face in a photo, to make it the next step.",
  browse: "Use the page as usual: close a banner, open a menu. Pick another tool to measure it again.",
};
/** @type {Record<string, number>} */
const PROGRESS = { open: 0.05, search: 0.3, check: 0.7, measure: 0.9 };

/**
 * @param {State} state
 * @param {number | undefined} here The tab beside the panel.
 */
export function render(state, here) {
  const { phase, message, work } = state;
  for (const id of ["unpaired", "idle", "starting", "live"]) part(id).hidden = id !== phase;
  part("notice").hidden = !message;
  fill("notice", [message, phase === "live"], () => [
    phase === "live" ? handle("dismiss", "remove", "Dismiss") : "",
    ...message.split(/`(vflow [a-z]+)`/).map((text, place) => (place % 2 ? make("code", {}, text) : text)),
  ]);
  const names = work.path.map((step) => step.name);
  // Right-to-left names would swap places around an arrow.
  const kept = names.join(/[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/.test(names.join("")) ? ", then " : " → ");
  write("kept", kept ? `Kept for its page: ${kept}` : "Draw a path on the page, and get a few CSS edits that lead visitors along it.");
  if (phase !== "live") return;

  fill("viewport", [...new Set([...VIEWPORTS, work.viewport.join("x")])], (sizes) => [
    ...sizes.map((size) => new Option(size.replace("x", " × "), size)),
    ...Object.entries(DEVICES).map(([device, name]) => new Option(name, device)),
  ]);
  part("viewport").value = work.device ?? work.viewport.join("x");
  part("phone").ariaPressed = String(work.device === "phone");
  write("scale", state.scale < 1 ? `${Math.floor(100 * state.scale)}%` : "");
  part("elsewhere").hidden = here === state.tabId;
  write("title", state.title.replace(/(?<=^.{40}).+/su, "…") || "another tab");
  check("layer", (layer) => Reflect.get(state.layers, layer));
  const rates = work.path.length ? state.rates : null;
  const forecast = (work.after && rates?.after) || rates?.before;
  renderRates(state, rates, forecast);
  renderPath(state, forecast?.steps.length === work.path.length ? forecast : undefined);
  renderSelection(state);
  renderEdits(state);
  renderAudit(state);
  renderJob(state);
}

/**
 * @param {State} state
 * @param {State["rates"]} rates
 * @param {Forecast | undefined} forecast
 */
function renderRates({ rating, work, settled, audit }, rates, forecast) {
  const verdict = rates?.verdict;
  part("live").ariaBusy = String(!settled || !audit);
  part("live").classList.toggle("rating", rating);
  write("was", verdict ? rates.before.text : "");
  write("rate", verdict?.rate ?? rates?.before.text ?? "–");
  write("lift", verdict?.text ?? "");
  part("figure").classList.toggle("long", part("figure").textContent.length > 13);
  part("lift").classList.toggle("wordy", part("lift").textContent.length > 6);
  part("figure").classList.toggle("before", Boolean(verdict) && !work.after);
  part("rate").classList.toggle("none", !rates);
  part("lift").classList.toggle("none", Boolean(verdict && verdict.lift < 1.005));
  write("goal", forecast?.name ?? "Predicted match rate");
  const empty = "The share of visitors who see each step of your path in its turn.";
  write("detail", forecast?.detail ?? empty);
  fill("remarks", forecast?.notes ?? [], (notes) => notes.map((note) => make("li", {}, note)));
}

/**
 * @param {State} state
 * @param {Forecast | undefined} forecast
 */
function renderPath({ work: { path, start, locks, separate, hide, origin, first, edits }, tool, components, canUndo, canRedo, rating }, forecast) {
  check("tool", (value) => value === tool);
  write("hint", HINTS[tool]);
  const isLocked = (/** @type {Mark} */ step) => step.element != null && locks.some((lock) => lock.element === step.element);
  // The rows outlast a new rate, which would otherwise swallow a click or a drag that is under way.
  fill("steps", [path, locks], () =>
    path.map((step, place) => {
      const handles = [
        handle(`up-${place}`, "up", `Move ${step.name} earlier`),
        handle(`down-${place}`, "down", `Move ${step.name} later`),
        handle(`lock-${place}`, "lock", `Lock ${step.name}`, { ariaPressed: String(isLocked(step)), disabled: step.element == null }),
        handle(`remove-${place}`, "remove", `Remove ${step.name}`),
      ];
      return make(
        "li",
        { draggable: true, value: place + 1 },
        make("span", { className: "marker", ariaHidden: "true" }, String(place + 1)),
        make("button", { id: `step-${place}`, className: "name", title: step.selector ?? "" }, make("bdi", {}, step.name)),
        make("span", { className: "handles" }, ...handles),
        make("span", { id: `chance-${place}`, className: "chance", title: "The predicted chance of this step" }),
      );
    }),
  );
  path.forEach(({ element }, place) => {
    part(`chance-${place}`).replaceChildren(element === null ? "not found" : (forecast?.steps[place] ?? ""));
    part(`chance-${place}`).classList.toggle("weakest", element === null || place === forecast?.weakest);
  });
  /** @type {(lead: Node | string, mark: Mark, id: string, title: string) => HTMLElement} */
  const kept = (lead, { name, element }, id, title) =>
    make("li", {}, lead, make("bdi", { className: "name" }, name), element === null ? "not found" : "", handle(id, "remove", title));
  fill("locks", [start, locks, separate, hide], () => [
    ...start.map((mark, place) => kept("Visitors begin at", mark, `unstart-${place}`, "Let visitors begin at the top")),
    ...locks.map((mark, place) => kept(icon("lock"), mark, `unlock-${place}`, `Unlock ${mark.name}`)),
    ...separate.map((mark, place) => kept("Edited alone:", mark, `rejoin-${place}`, `Edit ${mark.name} with those like it`)),
    ...hide.map((name, place) => kept("Hidden:", { name }, `unhide-${place}`, `Show ${name}`)),
  ]);
  part("drawn").hidden = !path.length;
  write("origin", (origin || "Your path") + (first ? ", to be seen first" : ""));

  const free = components.filter(({ element }) => !(tool === "lock" ? locks : tool === "path" ? path : []).some((mark) => mark.element === element));
  fill("component", free, () => [new Option("Choose from a list…", ""), ...free.map(({ name, element }) => new Option(name, String(element)))]);
  write("add", Reflect.get({ lock: "Lock", style: "Style", start: "Start" }, tool) ?? "Add");
  [part("by-list").hidden, part("by-numbers").hidden] = [tool === "region", tool !== "region"];
  [part("undo").disabled, part("redo").disabled, part("clear").disabled] = [!canUndo, !canRedo, !path.length && !edits.length && !hide.length && !start.length];

  [part("advice").hidden, part("better").hidden, part("reorder").disabled] = [!forecast, !forecast?.better, rating];
  if (!forecast) return;
  const { weakest, steps, thief, better } = forecast;
  const way = weakest ? `go on from step ${weakest} to step ${weakest + 1}` : "start with step 1";
  const sentence = ` ${steps[weakest]} are predicted to ${way}${thief ? `; ${thief} takes the gaze there` : ""}.`;
  fill("advice", [sentence, path.length], () => [path.length > 1 ? make("strong", {}, "Weakest step.") : "", sentence]);
  write("better-rate", better ? `Predicted ${better.text} in the order ${better.order.map((place) => place + 1).join(", ")}.` : "");
}

/** @param {State} state */
function renderJob({ work, job, fruitless }) {
  const hadFocus = document.querySelector("footer .button:focus");
  if (!job && !part("job").hidden) part("middle").scrollTo(0, 0); // to the result
  const current = work.variants.length > 0 && work.brief === briefOf(work);
  [part("fruitless").hidden, part("bolder").hidden] = [!fruitless || Boolean(job), work.strength === "bold"];
  fill("why", fruitless ?? [], (reasons) => reasons.map((reason) => make("li", {}, reason)));
  for (const id of ["result", "tools", "drawing", "adding", "audit", "viewport", "phone", "measure"]) part(id).disabled = Boolean(job);
  [part("controls").hidden, part("job").hidden] = [Boolean(job), !job];
  [part("optimize").hidden, part("another").hidden] = [current, !current];
  part("optimize").disabled = !work.path.length;
  part("another").disabled = work.exhausted && work.variants.length < 2;
  part("strength").value = work.strength;
  if (hadFocus) part(job ? "cancel" : current ? "another" : "optimize").focus({ preventScroll: true });
  if (!job) return void part("progress").setAttribute("value", "0");
  write("stage", job.stage === "cancel" ? "Restoring the page…" : job.stage === "open" ? "Getting ready…" : job.message);
  part("progress").setAttribute("value", String(Math.max(Number(part("progress").value), PROGRESS[job.stage] ?? 0)));
  fill("found", job.edits, (edits) => edits.split("; ").filter(Boolean).map((edit) => make("li", {}, edit)));
}
