// Links the table of components to the picture, and sorts it.

/** @param {HTMLElement} section */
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
  const enterAt = (chosen) => [...body.rows].forEach((row) => (row.tabIndex = row === chosen ? 0 : -1));

  headings.forEach((heading, column) => {
    heading.querySelector("button")?.addEventListener("click", () => {
      /** @param {HTMLTableRowElement} row */
      const value = (row) => Number(row.cells[column].dataset.value);
      body.append(...[...body.rows].sort((a, b) => value(b) - value(a)));
      enterAt(body.rows[0]);
      for (const other of headings) other.removeAttribute("aria-sort");
      heading.ariaSort = column ? "descending" : "ascending";
    });
  });

  body.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const row = step && body.rows[/** @type {HTMLTableRowElement} */ (event.target).sectionRowIndex + step];
    if (!row) return;
    event.preventDefault();
    enterAt(row);
    row.focus();
  });
}

document.querySelectorAll("section").forEach(linkComponents);
document.querySelectorAll("table").forEach(wireTable);

export {};
