// Links the table of components to the picture, sorts it, and builds a command from the components chosen in it.

/** @param {Element} section */
function linkComponents(section) {
  const list = /** @type {HTMLElement} */ (section.querySelector(".components"));
  /** @type {NodeListOf<HTMLElement | SVGElement>} */
  const marks = section.querySelectorAll(".spot, tbody tr");

  /** @param {Event} event */
  function light(event) {
    const source = /** @type {Element} */ (event.target).closest("[data-components]");
    const numbers = source?.getAttribute("data-components")?.split(" ") ?? [];
    for (const mark of marks) mark.classList.toggle("lit", numbers.includes(mark.dataset.components ?? ""));
    const row = /** @type {HTMLElement | null} */ (list.querySelector(".lit"));
    if (row && source?.matches(".spot")) list.scrollTop = row.offsetTop - list.clientHeight / 2;
  }

  // Not pointerover: scrolling to the picture would fire it and put out what was just lit.
  section.addEventListener("pointermove", light);
  section.addEventListener("focusin", light);
  for (const button of section.querySelectorAll(".parts")) {
    button.addEventListener("click", (event) => {
      light(event);
      section.scrollIntoView();
    });
  }
}

/** @param {HTMLTableElement} table */
function wireTable(table) {
  const body = table.tBodies[0];
  const headings = [...table.rows[0].cells];

  /** @param {HTMLTableRowElement} chosen The one row that the Tab key reaches. Arrow keys reach the others. */
  function enterAt(chosen) {
    for (const each of body.querySelectorAll("tr, button")) {
      /** @type {HTMLElement} */ (each).tabIndex = chosen.contains(each) ? 0 : -1;
    }
  }
  enterAt(body.rows[0]);

  headings.forEach((heading, column) => {
    heading.querySelector("button")?.addEventListener("click", () => {
      /** @param {HTMLTableRowElement} row */
      const value = (row) => Number(row.cells[column].dataset.value);
      body.append(...[...body.rows].sort((a, b) => value(b) - value(a)));
      enterAt(body.rows[0]);
      table.parentElement?.scrollTo(0, 0);
      for (const other of headings) other.removeAttribute("aria-sort");
      heading.ariaSort = column ? "descending" : "ascending";
    });
  });

  body.addEventListener("focusin", ({ target }) => {
    if (target instanceof Element && target.matches(":focus-visible")) target.closest("tr")?.scrollIntoView({ block: "nearest" });
  });
  body.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const from = /** @type {Element} */ (event.target).closest("tr");
    const row = step && from && body.rows[from.sectionRowIndex + step];
    if (!row) return;
    event.preventDefault();
    enterAt(row);
    row.focus({ preventScroll: true });
  });
}

/** @param {Element} element Shows the command for the path that is chosen so far. */
function wirePath(element) {
  const built = /** @type {HTMLElement} */ (element);
  const buttons = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".choose"));
  /** @type {HTMLElement[]} */
  let path = [];
  // The bar lies over the foot of the window, so whatever gets the focus must stop above it.
  const makeRoom = () => document.documentElement.style.setProperty("--bar", `${built.offsetHeight}px`);
  new ResizeObserver(() => requestAnimationFrame(makeRoom)).observe(built);
  for (const button of buttons) {
    button.addEventListener("click", () => {
      path = path.includes(button) ? path.filter((each) => each !== button) : [...path, button];
      for (const each of [button, ...path]) {
        each.ariaPressed = String(path.includes(each));
        each.textContent = path.includes(each) ? `Step ${path.indexOf(each) + 1}` : "Add to path";
      }
      built.hidden = !path.length;
      const words = [built.dataset.start, ...path.map((each) => each.dataset.words)];
      built.querySelector("code")?.replaceChildren(words.join(" "));
      makeRoom();
      button.closest("tr")?.scrollIntoView({ block: "nearest" });
    });
  }
}

document.querySelectorAll(".built").forEach(wirePath);
document.querySelectorAll(".inspected").forEach(linkComponents);
document.querySelectorAll("table").forEach(wireTable);

export {};
