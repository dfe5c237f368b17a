// The controls that reports share: layer switches, the before/after slider, enlarging and the copy button.

/** The least size of a label's text, in pixels of the reader's screen. */
const LEGIBLE = 11;
/** Labels that would grow by more than SLIGHT may cover only this share of a picture, for each layer. */
const COVERED = 0.05;
const SLIGHT = 1.5;

/** @param {HTMLInputElement} box */
function wireSwitch(box) {
  const layers = box.closest(".screen")?.querySelectorAll(`[data-layer="${box.dataset.shows}"]`) ?? [];
  const show = () => layers.forEach((layer) => layer.classList.toggle("off", !box.checked));
  box.addEventListener("change", show);
  show();
}

/** @param {Element} comparison */
function wireSlider(comparison) {
  const slider = /** @type {HTMLElement} */ (comparison.querySelector(".slider"));
  const range = /** @type {HTMLInputElement} */ (slider.querySelector("input"));
  const buttons = /** @type {NodeListOf<HTMLElement>} */ (comparison.querySelectorAll("[data-split]"));

  /** @param {string} split A percentage of the width, or "apart". */
  function show(split) {
    slider.classList.toggle("apart", split === "apart");
    if (split !== "apart") range.value = split;
    slider.style.setProperty("--split", `${range.value}%`);
    const mode = ["0", "100", "apart"].includes(split) ? split : range.defaultValue;
    for (const button of buttons) button.ariaPressed = String(button.dataset.split === mode);
  }

  range.addEventListener("input", () => show(range.value));
  for (const button of buttons) button.addEventListener("click", () => show(button.dataset.split ?? ""));
  // Pictures of a phone fit side by side, where a divider would hide half of each.
  show(comparison.clientWidth > 1.8 * Number(slider.querySelector("svg")?.getAttribute("width")) ? "apart" : range.value);
}

/**
 * Scrolls an enlarged picture to the mark that is lit, or else to its first.
 * @param {Element} stage
 */
function pan(stage) {
  const lit = [...stage.querySelectorAll(".lit .label:not(.off *), .spot.lit")].at(-1);
  const first = stage.querySelector("[data-mark] .label:not(.off *)") ?? stage.querySelector(".label:not(.off *)");
  const [mark, pane] = [lit ?? first ?? stage, stage].map((each) => each.getBoundingClientRect());
  stage.scrollBy(mark.left - pane.left - pane.width / 2, mark.top - pane.top - pane.height / 3);
}

/**
 * Lights the marks that a button or a link names in `data-points`. A click brings them into view, and keeps them lit
 * for whenever the mouse and the focus are on no other.
 * @param {Element} section
 */
function wirePointers(section) {
  const marks = [...section.querySelectorAll("[data-mark]")];
  /** @type {string | null} */
  let chosen = null;

  /** @param {string | null} name */
  function light(name) {
    for (const mark of marks) mark.classList.toggle("lit", mark.getAttribute("data-mark") === name);
  }

  for (const pointer of section.querySelectorAll("[data-points]")) {
    const [name, row] = [pointer.getAttribute("data-points"), pointer.closest("li") ?? pointer];
    for (const event of ["pointermove", "focusin"]) row.addEventListener(event, () => light(name));
    for (const event of ["pointerleave", "focusout"]) row.addEventListener(event, () => light(chosen));
    pointer.addEventListener("click", () => {
      light((chosen = name));
      section.querySelectorAll("svg.picture").forEach(fitLabels);
      section.querySelectorAll(".enlarged").forEach(pan);
      if (pointer.matches("a")) return;
      marks.findLast((each) => each.matches(".lit"))?.querySelector(".label")?.scrollIntoView({ block: "center" });
    });
  }
}

/** @param {Element} listing */
function wireCopy(listing) {
  const button = /** @type {HTMLElement} */ (listing.querySelector(".copy"));
  const text = /** @type {HTMLElement} */ (listing.querySelector("pre"));
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(text.textContent ?? "");
      button.textContent = "Copied";
    } catch {
      // A report in a sandboxed frame, or served over plain HTTP, can copy only what is selected.
      getSelection()?.selectAllChildren(text);
      button.textContent = document.execCommand("copy") ? "Copied" : "Selected";
    }
    setTimeout(() => (button.textContent = "Copy"), 3000);
  });
}

/**
 * Lets a command wrap between its words, and not at the dashes of an option.
 * @param {Element} code
 */
function keepWords(code) {
  const word = (/** @type {string} */ textContent) => Object.assign(document.createElement("span"), { textContent });
  code.replaceChildren(...(code.textContent ?? "").split(/( +)/).map((part) => (part.trim() ? word(part) : part)));
}

/**
 * Grows the labels of a picture that is shown small until they can be read, and moves them off each other and off
 * what they mark. A layer with so many that they would bury the picture keeps them small until it is enlarged.
 * @param {Element} element
 */
function fitLabels(element) {
  const picture = /** @type {SVGSVGElement} */ (element);
  const { width, height } = picture.viewBox.baseVal;
  if (!picture.clientWidth) return;
  const shrunk = width / picture.clientWidth;
  picture.style.setProperty("--shrunk", String(shrunk));
  const labels = [.../** @type {NodeListOf<SVGGElement>} */ (picture.querySelectorAll(".label:not(.off *)"))];
  const sizes = labels.map((label) => ({
    box: label.getBBox(),
    scale: (LEGIBLE * shrunk) / parseFloat(getComputedStyle(label.querySelector("text") ?? label).fontSize),
  }));
  const layers = labels.map((label) => label.parentElement?.dataset.layer);
  const covers = new Map();
  sizes.forEach(({ box, scale }, index) => covers.set(layers[index], (covers.get(layers[index]) ?? 0) + box.width * box.height * scale ** 2));
  const frames = /** @type {NodeListOf<SVGRectElement>} */ (picture.querySelectorAll(".frame:not(.off *, .numbered *)"));
  const taken = [...frames].map((frame) => frame.getBBox()).map(({ x, y, width: w, height: h }) => ({ x, y, w, h, weight: 6 }));
  sizes.forEach(({ box, scale }, index) => {
    const buries = scale > SLIGHT && covers.get(layers[index]) > COVERED * width * height && !labels[index].closest(".lit");
    if (scale <= 1 || buries) return labels[index].removeAttribute("transform");
    const [w, h] = [box.width * scale, box.height * scale];
    const spots = [0, -0.5, 0.5, -1, 1]
      .flatMap((across, _, steps) => steps.map((down) => [across, down]))
      .map(([across, down]) => {
        const x = Math.max(0, Math.min(box.x + (box.width - w) / 2 + across * w, width - w));
        const y = Math.max(0, Math.min(box.y + (box.height - h) / 2 + down * h, height - h));
        const covered = taken.map(
          (other) =>
            other.weight *
            Math.max(0, Math.min(x + w, other.x + other.w) - Math.max(x, other.x)) *
            Math.max(0, Math.min(y + h, other.y + other.h) - Math.max(y, other.y)),
        );
        return { x, y, w, h, weight: 80, cost: covered.reduce((a, b) => a + b, 0) / (w * h) + Math.hypot(across, down) };
      });
    const spot = spots.reduce((best, next) => (next.cost < best.cost ? next : best));
    taken.push(spot);
    labels[index].setAttribute("transform", `translate(${spot.x} ${spot.y}) scale(${scale}) translate(${-box.x} ${-box.y})`);
  });
}

/**
 * Gives a stage a button that shows its pictures at their true size, for as long as they are shown smaller.
 * @param {Element} stage
 */
function wireZoom(stage) {
  const picture = /** @type {SVGSVGElement | null} */ (stage.querySelector("svg.picture"));
  if (!picture) return;
  const holder = Object.assign(document.createElement("div"), { className: "zoomable" });
  const button = Object.assign(document.createElement("button"), { className: "zoom", textContent: "Enlarge" });
  stage.replaceWith(holder);
  holder.append(stage, button);
  const offer = () => {
    button.hidden = !stage.matches(".enlarged") && picture.clientWidth > 0.8 * picture.viewBox.baseVal.width;
  };
  button.addEventListener("click", () => {
    const enlarged = stage.classList.toggle("enlarged");
    button.textContent = enlarged ? "Fit to the screen" : "Enlarge";
    if (enlarged) stage.setAttribute("tabindex", "0");
    else stage.removeAttribute("tabindex");
    pan(stage);
    holder.scrollIntoView({ block: "nearest" });
  });
  offer();
  new ResizeObserver(() => requestAnimationFrame(offer)).observe(picture);
}

document.querySelectorAll("input").forEach((input) => input.dataset.shows && wireSwitch(input));
document.querySelectorAll(".comparison").forEach(wireSlider);
document.querySelectorAll(".listing, .command").forEach(wireCopy);
document.querySelectorAll(".command code").forEach(keepWords);
document.querySelectorAll(".stage").forEach(wireZoom);
document.querySelectorAll("section").forEach(wirePointers);
for (const screen of document.querySelectorAll(".screen")) {
  screen.addEventListener("change", () => screen.querySelectorAll("svg.picture").forEach(fitLabels));
}
const resized = new ResizeObserver((entries) => entries.forEach((entry) => fitLabels(entry.target)));
document.querySelectorAll("svg.picture").forEach((picture) => resized.observe(picture));
// Of a list and its picture, the shorter stays in view. One that is taller than the window first scrolls to its end.
const grown = new ResizeObserver((entries) => {
  for (const { target, borderBoxSize } of entries) /** @type {HTMLElement} */ (target).style.setProperty("--height", `${borderBoxSize[0].blockSize}px`);
});
document.querySelectorAll(".sticks").forEach((side) => grown.observe(side));

export {};
