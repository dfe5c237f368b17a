// Sorts and filters the table of a batch, and keeps that and the scroll position for a reader who comes back.

const body = /** @type {HTMLTableSectionElement} */ (document.querySelector(".jobs tbody"));
const filter = /** @type {HTMLInputElement} */ (document.querySelector("input[type=search]"));
const count = /** @type {HTMLOutputElement} */ (document.querySelector("output"));
const rows = [...body.rows];
const headings = [...document.querySelectorAll("th")];
const words = new Intl.Collator(undefined, { numeric: true });
/** A new run in the same folder starts afresh. */
const key = `vflow batch ${location.pathname} ${document.querySelector(".subtitle")?.textContent}`;
const chosen = { column: 0, sign: 1, wanted: "", scrolled: 0 };

/** Rows without a value stay last either way, and equal ones stay worst first. */
function sort() {
  const heading = headings[chosen.column];
  const numeric = heading.classList.contains("number");
  const keyed = rows.map((row) => ({ row, key: row.cells[chosen.column].dataset.key ?? "" }));
  keyed.sort((a, b) => {
    if (!a.key || !b.key) return Number(!a.key) - Number(!b.key);
    return chosen.sign * (numeric ? Number(a.key) - Number(b.key) : words.compare(a.key, b.key));
  });
  for (const each of headings) each.ariaSort = null;
  heading.ariaSort = chosen.sign > 0 ? "ascending" : "descending";
  body.replaceChildren();
  for (const { row } of keyed) body.append(row);
}

function narrow() {
  const wanted = chosen.wanted.trim().toLowerCase();
  for (const row of rows) row.hidden = !row.textContent?.toLowerCase().includes(wanted);
  count.value = wanted ? `${rows.filter((row) => !row.hidden).length} of ${rows.length} shown` : "";
}

/** @param {(storage: Storage) => void} use */
function withStorage(use) {
  try {
    use(sessionStorage);
  } catch {
    // A report in a sandboxed frame has none.
  }
}

/** @param {Partial<typeof chosen>} change */
function choose(change) {
  Object.assign(chosen, change);
  withStorage((storage) => storage.setItem(key, JSON.stringify(chosen)));
}

for (const { cellIndex: column } of headings) {
  headings[column].querySelector("button")?.addEventListener("click", () => {
    choose({ column, sign: column === chosen.column ? -chosen.sign : 1 });
    sort();
  });
}
filter.addEventListener("input", () => {
  choose({ wanted: filter.value });
  narrow();
});

withStorage((storage) => {
  const kept = storage.getItem(key);
  if (!kept) return;
  filter.value = Object.assign(chosen, JSON.parse(kept)).wanted;
  sort();
  narrow();
  scrollTo(0, chosen.scrolled);
});
addEventListener("pagehide", () => choose({ scrolled: scrollY }));

export {};
