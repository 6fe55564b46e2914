/** The one module that fetches. It waits out a full or absent server, and keeps replies in order. */

import { sleep } from "./dom.js";

/** The server said no, and why. */
export class Refusal extends Error {
  /**
   * @param {{msg: string, loc?: (string | number)[], type?: string, span?: number[], sheets?: string[],
   *   sheet?: string | null}} problem
   */
  constructor({ msg, loc = [], type = "", span, sheets = [], sheet = null }) {
    super(msg);
    this.field = loc.slice(1).join(".");
    this.kind = type;
    this.span = span;
    // For a workbook: all its sheets, and the one that could not be read.
    this.sheets = sheets;
    this.sheet = sheet;
  }
}

/** Sends "lost" and "found". */
export const connection = new EventTarget();
const AWAY = [502, 504];

/** @param {string} route */
export const addressOf = (route) => new URL(`api/v1/${route}`, location.href).href;

/**
 * @param {string} route
 * @param {Blob | string} [body]
 * @param {AbortSignal} [signal]
 * @returns {Promise<Response>}
 */
export async function send(route, body, signal) {
  const headers = { "Content-Type": typeof body === "string" ? "application/json" : "application/octet-stream" };
  for (let attempt = 1; ; attempt++) {
    const response = await fetch(
      addressOf(route),
      body === undefined ? {} : { method: "POST", headers, body, signal },
    ).catch(() => null);
    signal?.throwIfAborted();
    const away = !response || AWAY.includes(response.status);
    connection.dispatchEvent(new Event(away ? "lost" : "found"));
    if (response?.ok) return response;
    if (response && !away && response.status !== 503) {
      const detail = (await response.json().catch(() => null))?.detail?.[0];
      throw new Refusal(detail?.msg ? detail : { msg: `The server answered ${response.status}. Try again.` });
    }
    // At random, so that a whole class does not come back at the same moment.
    const seconds = Number(response?.headers.get("Retry-After")) || 1;
    await sleep(1000 * seconds * Math.min(attempt, 3) * (0.5 + Math.random() / 2));
    signal?.throwIfAborted();
  }
}

/** @template T @param {string} route @param {object} [body] @param {AbortSignal} [signal] @returns {Promise<T>} */
export async function call(route, body, signal) {
  for (;;) {
    // A server that stops halfway through a reply is as good as absent.
    const text = await (await send(route, body && JSON.stringify(body), signal)).text().catch(() => null);
    signal?.throwIfAborted();
    if (text !== null) return JSON.parse(text);
    await sleep(500);
  }
}

/** One parsed line at a time. @param {string} route @param {object} body @param {AbortSignal} signal */
export async function* stream(route, body, signal) {
  const reader = (await send(route, JSON.stringify(body), signal)).body
    ?.pipeThrough(new TextDecoderStream())
    .getReader();
  let rest = "";
  for (let chunk = await reader?.read(); chunk && !chunk.done; chunk = await reader?.read()) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) yield JSON.parse(line);
  }
}

/**
 * Runs one job at a time, and of those that wait, only the newest. A job that is already slow is abandoned for it.
 * So results come in order, and a drag shows every picture that there is time for.
 */
export class Latest {
  /** @type {((signal: AbortSignal) => Promise<void>) | null} */
  #waiting = null;
  /** @type {AbortController | null} */
  #running = null;
  #key = "";
  #timer = 0;

  /** @param {(error: Error) => void} onFailure @param {number} patience Milliseconds. */
  constructor(onFailure, patience = 1200) {
    this.onFailure = onFailure;
    this.patience = patience;
  }

  get busy() {
    return this.#running !== null;
  }

  /** Nothing happens if `key` is the same as last time. @param {string} key @param {(signal: AbortSignal) => Promise<void>} job */
  run(key, job) {
    if (key === this.#key) return;
    this.#key = key;
    this.#waiting = job;
    if (!this.#running) this.#drain();
    else if (!this.patience) this.#running.abort();
    else this.#timer ||= setTimeout(() => this.#running?.abort(), this.patience);
  }

  cancel() {
    this.#key = "";
    this.#waiting = null;
    this.#running?.abort();
  }

  async #drain() {
    while (this.#waiting) {
      const job = this.#waiting;
      this.#waiting = null;
      this.#running = new AbortController();
      try {
        await job(this.#running.signal);
      } catch (error) {
        if (!this.#running.signal.aborted && !this.#waiting) this.onFailure(/** @type {Error} */ (error));
      }
      clearTimeout(this.#timer);
      this.#timer = 0;
    }
    this.#running = null;
  }
}
