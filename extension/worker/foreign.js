// What DevTools has changed in stylesheets that the page cannot read: those of other origins, and its own for new rules.

/** @import {Rule} from "../overlay/inspecting.js" */
/** @typedef {{styleSheetId: string, frameId: string, origin: string, sourceURL: string, isInline: boolean, isMutable: boolean}} Header */
/** @typedef {(method: string, params?: Record<string, unknown>) => Promise<any>} Send */

/**
 * @param {Send} send
 * @param {number} nodeId
 * @param {Header[]} sheets
 * @returns {Promise<Map<string, Map<string, string>>>} The present declarations of their rules for a node, by each rule's place.
 */
async function matched(send, nodeId, sheets) {
  const { matchedCSSRules = [], inherited = [] } = await send("CSS.getMatchedStylesForNode", { nodeId });
  const found = new Map();
  for (const { rule } of [...matchedCSSRules, ...inherited.flatMap((/** @type {any} */ each) => each.matchedCSSRules)]) {
    if (!sheets.some(({ styleSheetId }) => styleSheetId === rule.styleSheetId)) continue;
    const within = (rule.media ?? []).map((/** @type {{text: string}} */ { text }) => `@media ${text}`).reverse();
    const place = JSON.stringify({ within, selector: rule.selectorList.text });
    const own = found.get(place) ?? found.set(place, new Map()).get(place);
    for (const { name, value, range } of rule.style.cssProperties) if (value && !range) own.set(name, value);
  }
  return found;
}

/**
 * Put those stylesheets back as they loaded, and return what that takes from an element.
 * @param {Send} send With the CSS domain on.
 * @param {number} nodeId
 * @param {Header[]} headers
 * @param {string} origin The page's.
 * @returns {Promise<Rule[]>}
 */
export async function takeForeign(send, nodeId, headers, origin) {
  const isForeign = (/** @type {Header} */ { sourceURL, isInline }) => /^(https?|file):/.test(sourceURL) && !isInline && (origin === "null" || new URL(sourceURL).origin !== origin);
  const sheets = headers.filter((each) => each.origin === "inspector" || (each.isMutable && isForeign(each)));
  const changed = await matched(send, nodeId, sheets);
  for (const { styleSheetId, frameId, origin, sourceURL } of sheets) {
    const { content, base64Encoded } = origin === "inspector" ? { content: "", base64Encoded: false } : await send("Page.getResourceContent", { frameId, url: sourceURL });
    if (!base64Encoded) await send("CSS.setStyleSheetText", { styleSheetId, text: content });
  }
  const loaded = await matched(send, nodeId, sheets);
  return [...changed].flatMap(([place, now]) => {
    const was = loaded.get(place) ?? new Map();
    const declarations = [...[...was.keys()].filter((name) => !now.has(name)).map((name) => [name, "revert"]), ...[...now].filter(([name, value]) => was.get(name) !== value)];
    return declarations.length ? [{ ...JSON.parse(place), declarations }] : [];
  });
}
