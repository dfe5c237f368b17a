// The one tab that the user chose: its debugger session, its emulated viewport, and the overlay in it.

import * as gestures from "../overlay/gestures.js";
import * as inspecting from "../overlay/inspecting.js";
import * as moving from "../overlay/moving.js";
import * as overlay from "../overlay/overlay.js";
import * as picking from "../overlay/picking.js";
import * as shapes from "../overlay/shapes.js";
import * as stroke from "../overlay/stroke.js";
import { takeForeign } from "./foreign.js";

/** All that the server may send: the methods of vflow_live/browser/tab.py and injector.py. */
export const ALLOWED = new Set([
  "CSS.disable",
  "CSS.enable",
  "CSS.forcePseudoState",
  "CSS.getMediaQueries",
  "DOM.disable",
  "DOM.enable",
  "DOM.getDocument",
  "DOM.requestNode",
  "Emulation.clearDeviceMetricsOverride",
  "Emulation.setDeviceMetricsOverride",
  "Emulation.setEmulatedMedia",
  "Emulation.setTouchEmulationEnabled",
  "Emulation.setUserAgentOverride",
  "Page.captureScreenshot",
  "Page.createIsolatedWorld",
  "Page.getFrameTree",
  "Runtime.evaluate",
]);

const WORLD = "vflow";
const BINDING = "vflowTells";
const OVERLAY = Object.values({ ...shapes, ...stroke, ...picking, ...moving, ...inspecting, ...gestures, ...overlay }).join("\n");
const PARTING_LIMIT_MS = 3000;
const RECORD_AFTER_MS = 500;
const RAISE_AFTER_MS = 8000;

/** @typedef {{width: number, height: number, deviceScaleFactor: number, mobile: boolean}} Metrics */

/** The tab shows one of Chrome's own pages, or nothing yet. */
export class NotAPage extends Error {
  message = "vflow-live cannot work on this tab. Open a web page in it first.";
}

/**
 * @typedef {object} Listener
 * @property {(url: string, reloaded: boolean) => void} navigated
 * @property {() => void} crashed
 * @property {(message: any) => void} told By the overlay.
 */

export class ChosenTab {
  /** @type {Map<number, string>} The unique id of each context, which unlike its number is never used again. */
  #contexts = new Map();
  #world = 0;
  #frame = "";
  #veiled = false;
  #zoomed = false;
  #wrongSize = "";
  #leaving = false;
  /** @type {Set<Promise<unknown>>} The commands that the tab has yet to answer. */
  #pending = new Set();
  /** @type {import("./foreign.js").Header[] | null} While we listen for them. */
  #sheets = null;
  #listener;
  /** @type {Metrics} */
  #viewport = { width: 0, height: 0, deviceScaleFactor: 0, mobile: false };
  #room = [Infinity, Infinity];

  /**
   * @param {number} id
   * @param {Listener} listener
   */
  constructor(id, listener) {
    this.id = id;
    this.#listener = listener;
  }

  /**
   * @param {string} method
   * @param {Record<string, unknown>} [params]
   * @returns {Promise<any>}
   */
  #send(method, params) {
    const answer = chrome.debugger.sendCommand({ tabId: this.id }, method, params);
    this.#pending.add(answer);
    return answer.finally(() => this.#pending.delete(answer));
  }

  /** @returns {Promise<string>} The tab's address. */
  async attach() {
    await chrome.debugger.attach({ tabId: this.id }, "1.3").catch((error) => {
      throw /chrome(-\w+)?:\/\/|about:/.test(error.message) ? new NotAPage() : new Error(`Chrome would not let vflow-live into this tab: ${error.message}`);
    });
    await Promise.all([this.#send("Page.enable"), this.#send("Runtime.enable")]);
    const { frame } = (await this.#send("Page.getFrameTree")).frameTree;
    if (!/^(https?|file):/.test(frame.url)) throw new NotAPage();
    this.#frame = frame.id;
    await this.#send("Runtime.addBinding", { name: BINDING, executionContextName: WORLD });
    // A search goes on while the user looks at another tab. The command line measures without scrollbars too.
    await this.#send("Emulation.setFocusEmulationEnabled", { enabled: true });
    await this.#send("Emulation.setScrollbarsHidden", { hidden: true });
    return frame.url + (frame.urlFragment ?? "");
  }

  /** Restore the page and let go of it. A command that is still running, such as a screenshot, would undo that. */
  async detach() {
    const patiently = (/** @type {Promise<unknown>[]} */ steps) => Promise.race([Promise.allSettled(steps), new Promise((resolve) => setTimeout(resolve, PARTING_LIMIT_MS))]);
    this.#leaving = true;
    await patiently([...this.#pending]);
    // The place to scroll back to was noted at our viewport, and a check may have left the page at another.
    if (this.#viewport.width) await patiently([this.#emulate(this.#viewport)]);
    // Scrollbars come back only with a change of size, so they are asked for before the viewport is given up.
    await patiently([this.#call("quit")]);
    await patiently([this.#send("Emulation.setScrollbarsHidden", { hidden: false }), this.#send("Emulation.clearDeviceMetricsOverride")]);
    await chrome.debugger.detach({ tabId: this.id }).catch(() => {});
    if (this.#zoomed) await chrome.tabs.setZoomSettings(this.id, { scope: "per-origin" }).catch(() => {});
  }

  /**
   * @param {string} method
   * @param {any} params
   */
  hear(method, params) {
    if (method === "Runtime.executionContextCreated" && params.context.name === WORLD) {
      this.#contexts.set(params.context.id, params.context.uniqueId);
    } else if (method === "Runtime.bindingCalled" && params.executionContextId === this.#world) {
      this.#listener.told(JSON.parse(params.payload));
    } else if (method === "Page.frameNavigated" && !params.frame.parentId) {
      [this.#frame, this.#world] = [params.frame.id, 0];
      this.#listener.navigated(params.frame.url + (params.frame.urlFragment ?? ""), true);
    } else if (method === "Page.navigatedWithinDocument" && params.frameId === this.#frame) {
      this.#listener.navigated(params.url, false);
    } else if (method === "CSS.styleSheetAdded" && params.header.frameId === this.#frame) {
      this.#sheets?.push(params.header);
    } else if (method === "Inspector.targetCrashed") this.#listener.crashed();
  }

  /**
   * Start the overlay in the current document, in the isolated world that the injector will share.
   * @returns {Promise<string>} The page's title.
   */
  async enter() {
    await this.#unzoom();
    const css = await (await fetch("/overlay/overlay.css")).text();
    this.#world = (await this.#send("Page.createIsolatedWorld", { frameId: this.#frame, worldName: WORLD })).executionContextId;
    this.#veiled = false;
    return this.#run(`(() => { "use strict"; ${OVERLAY}; return install(${JSON.stringify(css)}, ${BINDING}) })()`);
  }

  /** For this tab only: the site's own zoom comes back with `detach`. */
  async #unzoom() {
    if ((await chrome.tabs.getZoom(this.id)) === 1) return;
    this.#zoomed = true;
    await chrome.tabs.setZoomSettings(this.id, { scope: "per-tab" });
    await chrome.tabs.setZoom(this.id, 1);
  }

  /** @param {Record<string, unknown>} params */
  #evaluate({ expression, awaitPromise, returnByValue }) {
    const uniqueContextId = this.#contexts.get(this.#world);
    if (!uniqueContextId) return Promise.reject(new Error("The page's context is gone."));
    return this.#send("Runtime.evaluate", { expression, awaitPromise, returnByValue, uniqueContextId });
  }

  /** @param {string} expression */
  async #run(expression) {
    const { result, exceptionDetails } = await this.#evaluate({ expression, awaitPromise: true, returnByValue: true });
    if (exceptionDetails) throw new Error(`Cannot work on this page: ${exceptionDetails.exception?.description?.split("\n")[0]}`);
    return result.value;
  }

  /**
   * @param {"draw" | "veil" | "renew" | "quit" | "spotlight" | "widen" | "isScrolled"} name
   * @param {unknown} [argument]
   */
  #call(name, argument) {
    return this.#run(`vflowOverlay.${name}(${JSON.stringify(argument) ?? ""})`);
  }

  /** @param {import("./state.js").Spot | null} spot */
  spotlight(spot) {
    return this.#call("spotlight", spot);
  }

  /** @param {number} by */
  widen(by) {
    return this.#call("widen", by);
  }

  /** @returns {Promise<boolean>} */
  isScrolled() {
    return this.#call("isScrolled");
  }

  /** What DevTools has changed where the overlay cannot read it. */
  async takeForeign() {
    this.#sheets = [];
    try {
      await this.#send("DOM.getDocument", { depth: 0 });
      await this.#send("CSS.enable");
      const { objectId } = (await this.#evaluate({ expression: "vflowOverlay.inspection.element" })).result;
      const [{ nodeId }, origin] = await Promise.all([this.#send("DOM.requestNode", { objectId }), this.#run("origin")]);
      return await takeForeign((method, params) => this.#send(method, params), nodeId, this.#sheets, origin);
    } finally {
      this.#sheets = null;
      await Promise.allSettled([this.#send("CSS.disable"), this.#send("DOM.disable")]);
    }
  }

  renew() {
    return this.#call("renew");
  }

  /**
   * @param {import("../overlay/overlay.js").Drawing} drawing
   * @param {boolean} unveil The server has finished with the page.
   */
  draw(drawing, unveil) {
    this.#veiled &&= !unveil;
    return this.#call("draw", { ...drawing, veiled: this.#veiled });
  }

  /**
   * Emulate a viewport, shrunk if need be to fit the tab.
   * @param {Metrics} viewport
   * @returns {Promise<number>} The scale.
   */
  async fit(viewport = this.#viewport) {
    const { width = Infinity, height = Infinity } = await chrome.tabs.get(this.id);
    const same = JSON.stringify([[width, height], viewport]) === JSON.stringify([this.#room, this.#viewport]);
    [this.#room, this.#viewport] = [[width, height], viewport];
    if (!same && !this.#leaving) await this.#emulate(viewport);
    return this.#scaleOf(viewport);
  }

  /**
   * Put the viewport back if zooming, or another debugger such as DevTools, has changed it.
   * @param {unknown} size What the page reports.
   * @param {number[]} measured What it should: a phone zooms out of a page that is not made for it.
   * @returns {Promise<boolean>} Whether that was needed.
   */
  async reclaim(size, measured) {
    const { width, height, mobile } = this.#viewport;
    const [tried, wrong] = [this.#wrongSize, String(size) === String(mobile ? measured : [width, height]) ? "" : String(size)];
    this.#wrongSize = wrong;
    if (!wrong || wrong === tried || this.#leaving) return false;
    await this.#unzoom();
    await this.#send("Emulation.clearDeviceMetricsOverride");
    await this.#emulate(this.#viewport);
    return true;
  }

  /** @param {Metrics} metrics */
  #scaleOf({ width, height }) {
    return Math.max(0.1, Math.min(1, this.#room[0] / width, this.#room[1] / height));
  }

  /** @param {Record<string, unknown>} asked */
  #emulate({ width, height, deviceScaleFactor, mobile }) {
    const metrics = { width: Number(width), height: Number(height), deviceScaleFactor: Number(deviceScaleFactor), mobile: Boolean(mobile) };
    return this.#send("Emulation.setDeviceMetricsOverride", { ...metrics, scale: this.#scaleOf(metrics), dontSetVisibleSize: true });
  }

  /**
   * Carry out one of the server's commands. The overlay is veiled first, so that it is never measured or photographed.
   * @param {string} method
   * @param {Record<string, unknown>} params
   * @returns {Promise<{result: object} | {error: string}>}
   */
  async relay(method, params) {
    if (!ALLOWED.has(method)) return { error: `the extension does not relay ${method}` };
    try {
      if (!this.#veiled) {
        this.#veiled = true;
        await this.#call("veil");
      }
      if (this.#leaving) return { error: "the extension has let go of the tab" };
      return { result: (await this.#confined(method, params)) ?? {} };
    } catch (error) {
      return { error: /** @type {Error} */ (error).message };
    }
  }

  /**
   * Scripts run only in our own world of the chosen document, and sizes return to the stated viewport.
   * @param {string} method
   * @param {Record<string, unknown>} params
   */
  #confined(method, params) {
    if (method === "Page.createIsolatedWorld") return { executionContextId: this.#world };
    if (method === "Runtime.evaluate") return this.#evaluate(params);
    if (method === "Emulation.setDeviceMetricsOverride") return this.#emulate(params);
    if (method === "Emulation.clearDeviceMetricsOverride") return this.#emulate(this.#viewport);
    if (method === "Page.captureScreenshot") return this.#photograph(params);
    return this.#send(method, params);
  }

  /**
   * A tab behind another draws no frames unless it is being recorded. If even that fails, it is brought forward.
   * @param {Record<string, unknown>} params
   */
  async #photograph(params) {
    const nudge = setTimeout(() => this.#send("Page.startScreencast", { maxWidth: 16, maxHeight: 16 }).catch(() => {}), RECORD_AFTER_MS);
    const raise = setTimeout(() => chrome.tabs.update(this.id, { active: true }).catch(() => {}), RAISE_AFTER_MS);
    try {
      return await this.#send("Page.captureScreenshot", params);
    } finally {
      [nudge, raise].forEach(clearTimeout);
      this.#send("Page.stopScreencast").catch(() => {});
    }
  }
}
