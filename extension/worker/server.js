// The connection to `vflow serve`. The server may run scripts in the tab, so it too must prove that it has the token.

import { hex } from "./state.js";

const PROTOCOL = 3;
const GREETING_LIMIT_MS = 10_000;
const POLICY_VIOLATION = 1008;
const TOO_BIG = 1009;
const NO_SERVER = "The server is not running. Start it with `vflow serve`.";
const IMPOSTOR = "The program at that port is not the server that this browser is paired with.";
export const NOT_A_CODE = "That is not a pairing code. Paste the whole line that `vflow serve` prints.";

/** The user has to paste a code before anything else can work. */
export class Unpaired extends Error {}

/**
 * @typedef {object} Handlers
 * @property {(method: string, params: Record<string, unknown>) => Promise<object>} command Returns the answer.
 * @property {(stage: string, message: string) => void} progress
 * @property {(message: string) => void} lost
 */

/** @param {unknown} code */
export function readCode(code) {
  const parts = /^(\d{1,5})-([\da-f]{32})$/.exec(String(code).replace(/\s/g, "").toLowerCase());
  return parts && Number(parts[1]) < 2 ** 16 ? { port: Number(parts[1]), token: parts[2] } : null;
}

/**
 * @param {{port: number, token: string}} pairing
 * @param {string} speaker
 * @param {string} challenge
 */
async function proof({ port, token }, speaker, challenge) {
  const bytes = (/** @type {string} */ text) => new TextEncoder().encode(text);
  const key = await crypto.subtle.importKey("raw", bytes(token), { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  return hex(await crypto.subtle.sign("HMAC", key, bytes(`${speaker} ${port} ${challenge}`)));
}

/** @returns {Promise<WebSocket>} A socket to the paired server. */
export async function connect() {
  const pairing = readCode((await chrome.storage.local.get("code")).code);
  if (!pairing) throw new Unpaired("");
  const challenge = crypto.randomUUID();
  const welcome = await proof(pairing, "server", challenge);
  const socket = new WebSocket(`ws://127.0.0.1:${pairing.port}`);
  const timer = setTimeout(() => socket.close(), GREETING_LIMIT_MS);
  /** @type {() => Promise<Record<string, string>>} */
  const next = () =>
    new Promise((resolve, reject) => {
      socket.onclose = ({ code, reason }) => reject(code === POLICY_VIOLATION ? new Unpaired(reason) : new Error(NO_SERVER));
      socket.onmessage = ({ data }) => resolve(new Response(data).json().catch(() => ({})));
    });
  try {
    const signed = await proof(pairing, "extension", (await next())?.challenge);
    socket.send(JSON.stringify({ type: "hello", format: PROTOCOL, proof: signed, challenge }));
    if ((await next())?.proof !== welcome) throw new Unpaired(IMPOSTOR);
    return socket;
  } catch (error) {
    socket.close();
    throw error;
  } finally {
    clearTimeout(timer);
  }
}

export class Server {
  #socket;
  #count = 0;
  /** @type {Map<number, PromiseWithResolvers<any>>} */
  #waiting = new Map();

  /**
   * @param {WebSocket} socket From `connect`.
   * @param {Handlers} handlers
   */
  constructor(socket, handlers) {
    this.#socket = socket;
    socket.onclose = ({ code }) => {
      this.close();
      handlers.lost(code === TOO_BIG ? "The page is too large to send to the server." : "The server stopped.");
    };
    socket.onmessage = async ({ data }) => {
      const { type, id, ...rest } = JSON.parse(data);
      if (type === "command") this.#send({ type: "answer", id, ...(await handlers.command(rest.method, rest.params)) });
      else if (type === "progress") handlers.progress(rest.stage, rest.message);
      else if ("error" in rest) this.#waiting.get(id)?.reject(new Error(rest.error));
      else this.#waiting.get(id)?.resolve(rest.result);
    };
  }

  get open() {
    return this.#socket.readyState === WebSocket.OPEN;
  }

  /**
   * @param {string} name One of REQUESTS in vflow_live/studio/handlers.py.
   * @param {object} asked
   */
  ask(name, asked) {
    if (!this.open) return Promise.reject(new Error(NO_SERVER));
    const [id, reply] = [this.#count++, Promise.withResolvers()];
    this.#waiting.set(id, reply);
    this.#send({ type: "request", id, name, asked });
    return /** @type {Promise<any>} */ (reply.promise.finally(() => this.#waiting.delete(id)));
  }

  cancel() {
    this.#send({ type: "cancel" });
  }

  close() {
    this.#socket.onclose = this.#socket.onmessage = null;
    this.#socket.close();
    for (const reply of this.#waiting.values()) reply.reject(new Error(NO_SERVER));
  }

  /** @param {object} message */
  #send(message) {
    if (this.open) this.#socket.send(JSON.stringify(message));
  }
}
