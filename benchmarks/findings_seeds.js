// Puts one fault into a page. `action` and `headline` are the page's own, as they were before the fault.
(/** @type {HTMLElement} */ action, /** @type {[string, HTMLElement]} */ [fault, headline]) => {
  const root = action.getRootNode();
  const sheet = (root instanceof ShadowRoot ? root : document.head).appendChild(document.createElement("style"));
  // As a rule, since no stylesheet could mend an important inline style.
  const set = (/** @type {HTMLElement} */ element, /** @type {string} */ css) => {
    const name = `seeded-${"x".repeat(sheet.childNodes.length + 1)}`;
    element.classList.add(name);
    sheet.append(`.${name}.${name}.${name} { ${`${css}; transition: none;`.replaceAll(";", " !important;")} }`);
  };
  const paint = (/** @type {string} */ css) => {
    set(action, `${css}; border-color: transparent; box-shadow: none`);
    for (const inner of action.querySelectorAll("*")) set(/** @type {HTMLElement} */ (inner), "color: inherit");
  };
  const add = (/** @type {string} */ html) => document.body.insertAdjacentHTML("beforeend", html);
  const notice = `<h2>Before you go on</h2><p>We and our partners store data on your device.</p>
    <button style="background: #06c; color: #fff; padding: 12px 40px; border: 0">Accept all</button>`;
  const faults = {
    invisible: () => paint("background: transparent; color: #8881"),
    pale: () => paint("background: #8882; color: #8889"),
    tiny: () => set(action, "font-size: 9px; padding: 1px 4px; height: auto; min-height: 0; line-height: 1.3; width: auto"),
    sunk: () => set(action, "margin-top: 900px; display: inline-block"),
    rivals() {
      for (const words of ["Our partners", "Press room", "Take the tour"]) {
        const rival = Object.assign(/** @type {HTMLElement} */ (action.cloneNode()), { id: "", textContent: words });
        rival.setAttribute("href", `/${words}`);
        set(rival, "margin: 4px; background: #d6336c; color: #fff; padding: 10px 16px");
        action.after(rival);
      }
    },
    twin() {
      const twin = Object.assign(/** @type {HTMLElement} */ (action.cloneNode()), { id: "", textContent: "Talk to sales" });
      twin.setAttribute("href", "/sales");
      set(twin, "margin: 4px");
      action.after(twin);
    },
    broken() {
      const size = "width: 320px; height: 200px; position: absolute; right: 20px; top: 120px";
      if (!document.querySelector("img")) add(`<img alt="Our work" style="${size}">`);
      for (const each of document.querySelectorAll("img, source")) each.removeAttribute("srcset");
      const pictures = [...document.images];
      for (const each of pictures) Object.assign(each, { width: each.width, height: each.height, src: "/gone.jpg" });
      return Promise.allSettled(pictures.map((each) => Object.assign(each, { loading: "eager" }).decode()));
    },
    covered() {
      const block = /** @type {HTMLElement} */ (headline.parentElement);
      block.classList.add("seeded-cover");
      if (getComputedStyle(block).position === "static") set(block, "position: relative");
      const [{ top }, { bottom }] = [block, headline].map((each) => each.getBoundingClientRect());
      sheet.append(`.seeded-cover::before { content: ""; position: absolute; inset: 0; z-index: 99; background: #cdd;
        display: block; height: ${bottom - top}px; opacity: 1; transform: none }`);
    },
    cut() {
      const range = new Range();
      range.selectNodeContents(headline);
      set(headline, `translate: ${innerWidth - range.getBoundingClientRect().right + 60}px`);
    },
    dialog: () =>
      add(`<div style="position: fixed; inset: 0; z-index: 99998; background: #0009"></div>
        <div style="position: fixed; inset: 25% 30% auto; z-index: 99999; padding: 30px; background: #fff">${notice}</div>`),
    bar: () =>
      add(`<div style="position: fixed; inset: 62% 0 0; z-index: 99999; padding: 30px; background: #eee">${notice}</div>`),
    decoration() {
      const star = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100"><circle cx="50" cy="50" r="50" fill="#f0c"/>
        <path d="M50 5 61 38 95 38 67 58 78 92 50 71 22 92 33 58 5 38 39 38Z" fill="#fe0"/></svg>`;
      const taken = [action, headline].map((each) => {
        const range = new Range();
        range.selectNodeContents(each);
        return range.getBoundingClientRect();
      });
      const spots = [100, 250, 400, 480].flatMap((y) => [490, 300, 700, 900, 60].map((x) => [x, y]));
      const [x, y] =
        spots.find(([x, y]) => taken.every((r) => x > r.right || x + 300 < r.left || y > r.bottom || y + 300 < r.top)) ?? [0, 0];
      add(`<img alt="" width="300" style="position: absolute; z-index: 999; left: ${x}px; top: ${y}px"
        src="data:image/svg+xml,${encodeURIComponent(star)}">`);
    },
    early() {
      headline.before(action);
      set(action, "margin-bottom: 16px; display: inline-block");
    },
    headline() {
      for (const each of [headline, ...headline.querySelectorAll("*")]) set(/** @type {HTMLElement} */ (each), "color: #8883");
    },
  };
  return faults[/** @type {keyof faults} */ (fault)]();
};
