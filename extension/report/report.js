// Shows the report in a sandboxed frame, where its own script can run and cannot reach the extension.

const status = /** @type {HTMLElement} */ (document.querySelector("p"));
const frame = /** @type {HTMLIFrameElement} */ (document.querySelector("iframe"));
const save = /** @type {HTMLAnchorElement} */ (document.querySelector("a"));

const { html, error } = await chrome.runtime.sendMessage("report");
if (html) {
  frame.addEventListener("load", () => frame.contentWindow?.postMessage(html, "*"), { once: true });
  frame.src = "frame.html";
  save.href = URL.createObjectURL(new Blob([html], { type: "text/html" }));
  [status.hidden, frame.hidden, save.hidden] = [true, false, false];
} else status.textContent = `There is no report. ${error}`;

export {};
