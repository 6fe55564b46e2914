/** The one module that fetches. While the server is busy or cannot be reached, it waits and tries again. */

/** @import {Problem, ReplyByRoute, RequestByRoute} from "./types.js" */
import { sleep } from "../timing.js";

const BUSY_STATUS = 503;
/** What a proxy answers when the server behind it is down. */
const UNREACHABLE_STATUSES = [502, 504];
/** Empirical. The wait grows with each attempt, up to this many times what the server asks for. */
const LONGEST_BACKOFF = 3;
/** Empirical. */
const WAIT_AFTER_CUT_REPLY_MS = 500;

/** The server refused a request. `field` is the path to the part at fault, and `span` the characters in a formula. */
export class Refusal extends Error {
  /** @param {Partial<Problem>} problem */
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

/** Sends the event "lost" when the server cannot be reached, and "found" when it answers. */
export const connection = new EventTarget();

/** @param {string} route */
export const addressOf = (route) => new URL(`api/v1/${route}`, location.href).href;

/**
 * A GET without a body, and a POST with one. It throws a Refusal if the server refuses.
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
    const unreachable = !response || UNREACHABLE_STATUSES.includes(response.status);
    connection.dispatchEvent(new Event(unreachable ? "lost" : "found"));
    if (response?.ok) return response;
    if (response && !unreachable && response.status !== BUSY_STATUS) {
      const detail = (await response.json().catch(() => null))?.detail?.[0];
      throw new Refusal(detail?.msg ? detail : { msg: `The server answered ${response.status}. Try again.` });
    }
    // The wait is partly random, so that a classroom of browsers does not come back at the same moment.
    const seconds = Number(response?.headers.get("Retry-After")) || 1;
    await sleep(1000 * seconds * Math.min(attempt, LONGEST_BACKOFF) * (0.5 + Math.random() / 2));
    signal?.throwIfAborted();
  }
}

/**
 * Send JSON to a route, and parse its reply.
 * @template {keyof ReplyByRoute} Route
 * @param {Route} route
 * @param {Route extends keyof RequestByRoute ? RequestByRoute[Route] : undefined} [body]
 * @param {AbortSignal} [signal]
 * @returns {Promise<ReplyByRoute[Route]>}
 */
export async function call(route, body, signal) {
  for (;;) {
    // If the server stops halfway through a reply, ask again.
    const text = await (await send(route, body && JSON.stringify(body), signal)).text().catch(() => null);
    signal?.throwIfAborted();
    if (text !== null) return JSON.parse(text);
    await sleep(WAIT_AFTER_CUT_REPLY_MS);
  }
}

/**
 * As `call`, for a route that streams one JSON message on each line.
 * @template {keyof RequestByRoute & keyof ReplyByRoute} Route
 * @param {Route} route @param {RequestByRoute[Route]} body @param {AbortSignal} signal
 * @returns {AsyncGenerator<ReplyByRoute[Route]>}
 */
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
