// Runs unseen while DevTools is open. On the tab that we work on, it tells the overlay which element is being inspected.

const EVERY_MS = 500;
const { inspectedWindow, panels } = chrome.devtools;

async function tell() {
  const { held } = /** @type {{held?: {tabId: number}}} */ (await chrome.storage.session.get("held"));
  if (held?.tabId === inspectedWindow.tabId) inspectedWindow.eval("void $0?.dispatchEvent(new Event('vflow-inspected', { composed: true }))");
}

panels.elements.onSelectionChanged.addListener(tell);
setInterval(tell, EVERY_MS);
export {};
