// Notices when the page changes itself, in its document, its open shadow roots and its frames.

const ANY_CHANGE = { subtree: true, childList: true, attributes: true, characterData: true };
let version = 0;
/** The part of `version` that is owed to frames alone. */
let framesVersion = 0;
const mutations = new MutationObserver(notice);
/** Its records are never opened: a node that is first reached through one would be no `Node` in its own frame. */
const frameMutations = new MutationObserver(noticeInFrames);
/** @type {{version: number, elements: Element[], movers: Element[], roots: (Document | ShadowRoot)[]} | null} */
let census = null;

/** @param {MutationRecord[]} records */
function notice(records) {
  if (records.length) version++;
}

/** @param {MutationRecord[]} records */
function noticeInFrames(records) {
  notice(records);
  if (records.length) framesVersion++;
}

/** A number that rises whenever the page has changed. */
function pageVersion() {
  notice(mutations.takeRecords());
  noticeInFrames(frameMutations.takeRecords());
  return version;
}

/** Call it straight after changing the page, so that this does not count as the page's doing. */
function forgetOwnChanges() {
  mutations.takeRecords();
  frameMutations.takeRecords();
}

/** Every element in order, those that move by themselves, and every tree. Kept until the page changes. */
function everything() {
  if (pageVersion() === census?.version) return census;
  const found = (census = {
    version,
    elements: /** @type {Element[]} */ ([]),
    movers: /** @type {Element[]} */ ([]),
    roots: /** @type {(Document | ShadowRoot)[]} */ ([]),
  });
  /** @param {Document | ShadowRoot} root */
  const enter = (root) => {
    found.roots.push(root);
    ((root.ownerDocument ?? root) === document ? mutations : frameMutations).observe(root, ANY_CHANGE);
    found.movers.push(...root.querySelectorAll("video, animate, animateTransform, animateMotion"));
    for (const element of root.querySelectorAll("*")) {
      if (element.ownerDocument === document) found.elements.push(element);
      const inner = element.shadowRoot ?? (element instanceof HTMLIFrameElement ? element.contentDocument : null);
      if (inner) enter(inner);
    }
  };
  enter(document);
  return found;
}

function stopNoticing() {
  mutations.disconnect();
  frameMutations.disconnect();
  census = null;
}
