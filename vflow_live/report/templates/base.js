// The controls that reports share: layer switches, the before/after slider and the copy button.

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
  const buttons = comparison.querySelectorAll("button");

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
  show(range.value);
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
      // A report served over plain HTTP has no clipboard.
      getSelection()?.selectAllChildren(text);
      button.textContent = "Selected: press Ctrl+C or ⌘C";
    }
    setTimeout(() => (button.textContent = "Copy"), 3000);
  });
}

document.querySelectorAll("input").forEach((input) => input.dataset.shows && wireSwitch(input));
document.querySelectorAll(".comparison").forEach(wireSlider);
document.querySelectorAll(".listing").forEach(wireCopy);

export {};
