// Shows what the server has found: the edits with their verdicts, the findings and the suggested path.

import { addedBy, appliesHere, briefOf, findingsOf, goalOf, notesOf, searchOf, stylesheetOf, verdictOn } from "../worker/state.js";
import { check, fill, icon, make, part, write } from "./parts.js";

/** @import {Edit, State, Verdict} from "../worker/state.js" */

const SOURCES = { proposed: "Proposed", adjusted: "Adjusted", hand: "By hand", devtools: "DevTools", pasted: "Pasted" };
const isCode = (/** @type {Edit} */ { source }) => source === "devtools" || source === "pasted";
const capital = (/** @type {string} */ text) => text.charAt(0).toUpperCase() + text.slice(1);

/**
 * @param {{description: string, isAdjustable: boolean, alone?: string}} edit
 * @param {number} place
 */
function rowOf({ description, isAdjustable, alone }, place) {
  /** @type {(name: string, words: string, title: string) => HTMLElement} */
  const action = (name, words, title) => make("button", { id: `${name}-${place}`, className: "link", title }, words);
  return make(
    "li",
    {},
    make("span", { id: `picture-${place}`, className: "close-up" }),
    make("button", { id: `show-${place}`, className: "words", title: "Show it on the page" }, capital(description)),
    make("input", { id: `edit-${place}`, type: "checkbox", role: "switch", ariaLabel: description }),
    make("small", { id: `worth-${place}`, className: "aside worth", title: "The predicted lift of this edit by itself or, after “Adds”, on top of the others" }),
    make(
      "span",
      { className: "row-actions" },
      isAdjustable ? action("adjust", "Adjust", "Change its colours and sizes") : "",
      alone ? action("alone", "Only this one", `Change only ${alone}, and search again`) : "",
      action("drop", "Remove", "Remove this edit"),
    ),
    make("ul", { id: `problems-${place}`, className: "problems" }),
  );
}

/**
 * @param {State} state
 * @param {Edit} edit
 * @param {Verdict | null} verdict
 */
function worthOf(state, edit, verdict) {
  const [{ work, settled, selection }, { on, source, detail, among, goal }] = [state, edit];
  if (!appliesHere(edit, state)) return [`Only at ${detail.replace(/^up to/, "widths up to")}`];
  const missing = !work.path.length ? "No path yet" : !on ? "Off" : selection ? "Close the controls for its lift" : settled ? "No rate" : "Measuring…";
  const figure = (/** @type {{lift: number, text: string}} */ { lift, text }) => make("b", { className: lift < 1.005 ? "none" : "" }, text);
  // An edit may need another to have any effect, as the size of a button that cannot yet be seen.
  const isAsFound = goal === goalOf(work) && work.brief === briefOf(work) && work.edits.every((each) => each.goal !== goal || each.on);
  const isHelped = verdict && among && isAsFound && verdict.lift < 1.005 && among.lift >= 1.005;
  const added = addedBy(state, edit);
  const meanwhile = added ? ["Adds ", figure({ lift: added, text: `${added.toFixed(added < 10 ? 2 : 0)}×` })] : [missing];
  const lift = !verdict ? meanwhile : isHelped ? [`${verdict.text} alone, `, figure(among), " with the others"] : [figure(verdict)];
  return [...lift, ...[SOURCES[source], detail].filter(Boolean).map((words) => ` · ${words}`)];
}

/**
 * One that the other edits put right is no reason to worry.
 * @param {Verdict | null} own
 * @param {(key: string) => boolean} isMended
 * @param {number} place
 */
function problemsOf(own, isMended, place) {
  const items = (own?.problems ?? []).map(({ key, serious, text, help }) =>
    make("li", { className: serious && !isMended(key) ? "serious" : "", title: help }, isMended(key) ? `Only without the other edits: ${text}.` : `${text}.`),
  );
  return own?.safe ? [...items, make("li", {}, make("button", { id: `limit-${place}`, className: "link" }, `Keep it to ${own.safe.detail}`))] : items;
}

/** @param {State} state */
export function renderEdits(state) {
  const { work, rates, pictures, selection } = state;
  const [{ edits, variants, chosen }, css] = [work, stylesheetOf(work)];
  part("result").hidden = !edits.length;
  if (!edits.length) return;
  check("side", (side) => (side === "after") === work.after);
  write("approach", variants.length > 1 ? `${chosen + 1} of ${variants.length}: ${variants[chosen].approach}` : "");
  const on = edits.filter((edit) => edit.on);
  const [together, search] = [verdictOn(state, on), searchOf(on)];
  const standing = (together ?? rates?.verdict)?.problems.map(({ key }) => key);

  // The rows outlast a turn of their switches, so that nothing is rebuilt under the pointer.
  fill("edits", edits.map((edit) => ({ description: edit.description, isAdjustable: !isCode(edit) && edit.hand?.kind !== "layout", alone: edit.alone?.[0]?.name })), (rows) => rows.map(rowOf));
  edits.forEach((edit, place) => {
    const [verdict, picture] = [verdictOn(state, [edit]), pictures[edit.id]];
    const isJudged = (/** @type {string} */ key) => together?.everywhere || (!verdict?.everywhere && (together || key.startsWith("contrast ")));
    const isMended = (/** @type {string} */ key) => Boolean(edit.on && on.length > 1 && standing && isJudged(key) && !standing.includes(key));
    part(`edit-${place}`).checked = edit.on;
    part(`edit-${place}`).parentElement?.classList.toggle("adjusted", selection?.adjusted === place);
    part(`edit-${place}`).parentElement?.classList.toggle("elsewhere", !appliesHere(edit, state));
    part(`picture-${place}`).replaceChildren(picture ? make("img", { src: picture, alt: "" }) : icon(isCode(edit) ? "code" : "style"));
    part(`worth-${place}`).replaceChildren(...worthOf(state, edit, verdict));
    const items = problemsOf(verdict, isMended, place);
    if (part(`problems-${place}`).textContent !== items.map((item) => item.textContent).join("")) part(`problems-${place}`).replaceChildren(...items);
    if (edit.alone?.length) part(`alone-${place}`).disabled = work.brief !== briefOf(work) || edit.goal !== goalOf(work);
  });

  const isChecked = Boolean(together?.everywhere || search);
  write("caveat", !on.length ? "" : isChecked ? "Checked at other widths." : `Not yet checked ${together || on.length < 2 ? "" : "together, or "}at other widths.`);
  part("caveat").classList.toggle("warning", !isChecked);
  part("check").style.visibility = isChecked || !on.length || !rates ? "hidden" : "";
  [part("copy").disabled, part("download").disabled, part("report").disabled] = [!css, !css, !css || !rates];
  fill("notes", notesOf(state), (notes) => notes.map((note) => make("li", {}, note)));
  const isRepeatable = search && work.brief === briefOf(work);
  write("command", (isRepeatable ? search.command : rates?.command) ?? "");
  part("repeat").hidden = !part("command").textContent;
}

/** @param {State} state */
export function renderAudit(state) {
  const [{ audit, work }, findings] = [state, findingsOf(state)];
  part("suggestion").hidden = work.origin === "Suggested path";
  fill("purpose", audit?.fix ? audit.steps : (audit?.purpose ?? "Reading the page…"), (purpose) =>
    Array.isArray(purpose) ? purpose.map((name) => make("span", {}, make("bdi", {}, name))) : [String(purpose)],
  );
  for (const button of ["suggested", "follow"].map(part)) [button.disabled, button.style.visibility] = [!audit?.fix, audit && !audit.fix ? "hidden" : ""];
  fill("findings", [findings, work.hide, audit?.failed], () => {
    if (!findings?.length) return [make("li", { className: "aside" }, audit?.failed ? "Not known." : findings ? "None." : "Looking…")];
    return findings.map(({ severity, message, consequence, fix, help, untried }, place) => {
      const [action, title] = fix?.path.length ? ["Fix", "Search for edits that put this right"] : ["Hide", "Take the banner away while you work"];
      const isOpen = fix && (fix.path.length || fix.hide.some((each) => !work.hide.includes(each)));
      return make(
        "li",
        {},
        make("button", { id: `finding-${place}`, className: "words", title: "Show it on the page" }, make("span", { className: `severity ${severity}` }, capital(severity)), message),
        make("small", { className: "aside" }, severity === "mended" ? "With your edits, this is no longer found." : consequence),
        severity !== "mended" && (help || untried) ? make("small", { className: untried ? "aside" : "help" }, help || "Looking for a fix…") : "",
        severity !== "mended" && isOpen ? make("button", { id: `fix-${place}`, className: "button", title }, action) : "",
      );
    });
  });
}
