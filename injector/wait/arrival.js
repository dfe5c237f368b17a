// What tells whether the page that loaded is the one that was asked for. See browser/gates.py and browser/parts.py.

const CAPTCHAS = `#challenge-form, #challenge-running, #px-captcha, #anubis_challenge, .g-recaptcha, .h-captcha,
  .cf-turnstile, iframe[src*="captcha"]:not([src*="size=invisible"]), iframe[src*="challenges.cloudflare.com"],
  iframe[src*="_Incapsula_Resource"]`;
const TYPED_INTO = "textarea, select, input:not([type=hidden], [type=checkbox], [type=radio], [type=search])";

function pageFront() {
  /** @param {string} selector */
  const shown = (selector) =>
    everything()
      .roots.flatMap((root) => [...root.querySelectorAll(selector)].slice(0, 200))
      .filter(isVisible);
  const isMain = (/** @type {Element} */ element) => !element.closest("header, nav, aside, footer");
  const fields = shown(TYPED_INTO).filter((field) => isMain(field) && !field.matches("[type=submit], [type=button]"));
  const passwords = fields.filter((field) => field.matches("[type=password]"));
  const [main] = shown("main:has(h1), [role=main]:has(h1)");
  /** A login box in a bar over the site's own content. */
  const isAbovePage = (/** @type {Element} */ field) =>
    main && field.getBoundingClientRect().bottom <= main.getBoundingClientRect().top && shown("a[href]").length > 2;
  const text = document.body?.innerText ?? "";
  const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  return {
    url: location.href,
    status: navigation?.responseStatus ?? 0,
    headlines: [document.title.toWellFormed(), ...shown("h1, h2, legend").slice(0, 2).map(wordsOf)],
    buttons: shown("button, [type=submit], [role=button]").filter(isMain).slice(0, 10).map(wordsOf),
    opening: text.slice(0, 600).toWellFormed(),
    // Two Chinese or Japanese characters count as a word.
    words: text.slice(0, 20_000).match(/[\u3040-\u9fff]{1,2}|[^\s\u3040-\u9fff]+/g)?.length ?? 0,
    links: shown("a[href]").length,
    fields: fields.length,
    passwords: passwords.filter((field) => !isAbovePage(field)).length,
    folded: document.querySelectorAll("[type=password]").length - shown("[type=password]").length,
    challenge: shown(CAPTCHAS).length > 0 || Boolean(document.querySelector("#challenge-form, #px-captcha")),
  };
}

/** @returns {[string, string, number][]} For a page whose requests nobody watched. */
function failedParts() {
  const entries = /** @type {PerformanceResourceTiming[]} */ (performance.getEntriesByType("resource"));
  const latest = new Map(entries.map((entry) => [entry.name, entry]));
  const linked = new Set([...document.querySelectorAll("link")].filter(isSheetLink).map((link) => link.href));
  return [...latest.values()].flatMap(({ name, initiatorType, responseStatus }) => {
    const isSheet = linked.has(name) || (initiatorType === "css" && /\.css(\?|$)/.test(name));
    if (responseStatus < 400 || !(isSheet || initiatorType === "script")) return [];
    return [[name, isSheet ? "stylesheet" : "script", responseStatus]];
  });
}

/** @param {HTMLLinkElement} link */
function isSheetLink(link) {
  return link.relList.contains("stylesheet");
}

/**
 * @param {string[]} failed The addresses of those that did not arrive.
 * @param {boolean} styles Whether to read the stylesheets too, which is slow.
 */
function pageParts(failed, styles) {
  const [links, scripts] = [[...document.querySelectorAll("link")], [...document.scripts]];
  /** @param {HTMLLinkElement} link */
  const applies = (link) =>
    /media|rel/.test(link.getAttribute("onload") ?? "") || // switched on once it has arrived
    link.relList.contains("modulepreload") ||
    (isSheetLink(link) && !link.disabled && !link.relList.contains("alternate") && matchMedia(link.media).matches);
  const used = new Set([...links.filter(applies).map((link) => link.href), ...scripts.map((script) => script.src)]);
  return {
    idle: links.map((link) => link.href).filter((address) => !used.has(address)),
    optional: scripts.filter((script) => script.async).map((script) => script.src),
    ...(styles ? styling(failed) : { rules: 0, styled: null }),
    blank: !(document.body && showsContent(document.body)),
    painted: performance.getEntriesByType("paint").length > 0 || !links.some((link) => applies(link) && !link.sheet),
  };
}

/**
 * How many rules the page has, and for what share of its elements with a class.
 * @param {string[]} failed
 */
function styling(failed) {
  const known = new Set();
  let [rules, unreadable] = [0, false];
  /** @param {CSSStyleSheet | CSSGroupingRule} holder */
  const read = (holder) => {
    try {
      for (const rule of holder.cssRules) {
        if (rule instanceof CSSStyleRule) {
          rules++;
          for (const [, name] of rule.selectorText.matchAll(/\.((?:\\.|[\w-])+)/g)) known.add(name.replaceAll("\\", ""));
        }
        if (rule instanceof CSSImportRule && rule.styleSheet) read(rule.styleSheet);
        else if ("cssRules" in rule) read(/** @type {CSSGroupingRule} */ (rule));
      }
    } catch {
      const address = ("href" in holder && holder.href) || "";
      unreadable ||= !failed.includes(address) && !/font|typekit/.test(address); // it came, from another origin
    }
  };
  [...document.styleSheets].forEach(read);
  const classed = [...document.querySelectorAll("[class]:not([class=''])")];
  const styled = classed.filter((element) => [...element.classList].some((name) => known.has(name)));
  if (unreadable) return { rules: Number.MAX_SAFE_INTEGER, styled: null };
  return { rules, styled: classed.length ? styled.length / classed.length : null };
}
