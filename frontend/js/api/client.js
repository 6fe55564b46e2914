/** The one module that fetches. While the server is busy or cannot be reached, it waits and tries again. */

/** @import {Problem, ReplyByRoute, RequestByRoute} from "./types.js" */
import { sleep } from "../timing.js";

const DECLINED_STATUS = 204;
const FAULT_STATUS = 500;
const BUSY_STATUS = 503;
/** What a proxy answers when the server behind it is down. */
const UNREACHABLE_STATUSES = [502, 504];
/** Empirical. The wait grows with each attempt, up to this many times what the server asks for. */
const LONGEST_BACKOFF = 3;
/** Empirical. A fault may be a passing one, so the user hears of it only after this many attempts. */
const ATTEMPTS_AT_FAULT = 2;
/** Empirical. Whoever still waits after this many attempts joins the queue, so that no one is put off for ever. */
const ATTEMPTS_DECLINED = 2;
/** Empirical. */
const WAIT_AFTER_CUT_REPLY_MS = 500;

/** Tells this page from the others at one address, so that the server can be fair to each. It is new at each load. */
const CLIENT = crypto.getRandomValues(new Uint32Array(2)).join("-");

/**
 * A "background" request is wanted but not urgent. A busy server declines the others. A "deferrable" one, or a "spare"
 * one, which matters less, is then asked for again. A "prefetch" is only a guess, and is not.
 * @typedef {"background" | "deferrable" | "spare" | "prefetch"} Priority
 */

/** The server failed at a request that it did not refuse, so the same request may succeed later. */
export class Fault extends Error {}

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

/** Its events: "lost" when the server cannot be reached, "found" when it answers, "deferred" when it has no time. */
export const connection = new EventTarget();

/** @param {string} route */
export const addressOf = (route) => new URL(`api/v1/${route}`, location.href).href;

/**
 * A GET without a body, and a POST with one. It throws a Refusal if the server refuses.
 * @param {string} route
 * @param {Blob | string} [body]
 * @param {AbortSignal} [signal]
 * @param {Priority} [priority]
 * @returns {Promise<Response>}
 */
export async function send(route, body, signal, priority) {
  const headers = {
    "Content-Type": typeof body === "string" ? "application/json" : "application/octet-stream",
    "Approxlab-Client": CLIENT,
    ...(priority && { "Approxlab-Priority": priority }),
  };
  for (let attempt = 1, faults = 0; ; attempt++) {
    const method = body === undefined ? "GET" : "POST";
    const response = await fetch(addressOf(route), { method, headers, body, signal }).catch(() => null);
    signal?.throwIfAborted();
    if (priority === "prefetch" && (!response?.ok || response.status === DECLINED_STATUS))
      throw new Fault("The prefetch was declined.");
    const unreachable = !response || UNREACHABLE_STATUSES.includes(response.status);
    connection.dispatchEvent(new Event(unreachable ? "lost" : "found"));
    if (response?.status === DECLINED_STATUS) {
      connection.dispatchEvent(new Event("deferred"));
      if (attempt >= ATTEMPTS_DECLINED) headers["Approxlab-Priority"] = "background";
    } else if (response?.ok) return response;
    else if (response && !unreachable && response.status !== BUSY_STATUS) {
      const detail = (await response.json().catch(() => null))?.detail?.[0];
      const problem = detail?.msg ? detail : { msg: `The server answered ${response.status}.` };
      if (response.status < FAULT_STATUS) throw new Refusal(problem);
      if (++faults >= ATTEMPTS_AT_FAULT) throw new Fault(problem.msg);
    }
    // The wait is partly random, so that a classroom of browsers does not come back at the same moment.
    const seconds = Number(response?.headers.get("Retry-After")) || 1;
    await sleep(1000 * seconds * Math.min(attempt, LONGEST_BACKOFF) * (0.5 + Math.random() / 2));
    signal?.throwIfAborted();
  }
}

/** How many calls await their replies. Prefetches do not count. */
let awaited = 0;

export const isFetching = () => awaited > 0;

/**
 * Send JSON to a route, and parse its reply.
 * @template {keyof ReplyByRoute} Route
 * @param {Route} route
 * @param {Route extends keyof RequestByRoute ? RequestByRoute[Route] : undefined} [body]
 * @param {AbortSignal} [signal]
 * @param {Priority} [priority]
 * @returns {Promise<ReplyByRoute[Route]>}
 */
export async function call(route, body, signal, priority) {
  const count = priority === "prefetch" ? 0 : 1;
  awaited += count;
  try {
    for (;;) {
      // If the server stops halfway through a reply, ask again.
      const text = await (await send(route, body && JSON.stringify(body), signal, priority)).text().catch(() => null);
      signal?.throwIfAborted();
      if (text !== null) return JSON.parse(text);
      await sleep(WAIT_AFTER_CUT_REPLY_MS);
    }
  } finally {
    awaited -= count;
  }
}

/** The whole lines of a reply, until it ends or is cut off. @param {Response} response */
async function* linesOf(response) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  const read = () => reader?.read().catch(() => undefined);
  let rest = "";
  for (let chunk = await read(); chunk && !chunk.done; chunk = await read()) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop() ?? "";
    yield* lines;
  }
}

/**
 * As `call`, for a route that streams one JSON message on each line. If the stream stops short, it is asked for again.
 * One request always gives the same messages, so those that have already come are skipped.
 * @template {keyof RequestByRoute & keyof ReplyByRoute} Route
 * @param {Route} route @param {RequestByRoute[Route]} body @param {AbortSignal} signal
 * @param {(message: ReplyByRoute[Route]) => unknown} isLast
 * @returns {AsyncGenerator<ReplyByRoute[Route]>}
 */
export async function* stream(route, body, signal, isLast) {
  for (let given = 0, attempt = 1; ; attempt++) {
    let seen = 0;
    for await (const line of linesOf(await send(route, JSON.stringify(body), signal))) {
      signal.throwIfAborted();
      if (++seen <= given) continue;
      const message = JSON.parse(line);
      // The server gave up on this page, which the browser had put to sleep.
      if (message.detail?.[0].type === "not_read") break;
      // A stream that has begun can be refused only by its last line.
      if (message.detail) throw new Refusal(message.detail[0]);
      given = seen;
      yield message;
      if (isLast(message)) return;
    }
    signal.throwIfAborted();
    await sleep(WAIT_AFTER_CUT_REPLY_MS * attempt);
  }
}
