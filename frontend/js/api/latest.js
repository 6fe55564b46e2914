/** Keeping replies in order when requests are made faster than they are answered. */

import { Fault } from "./client.js";

// All of these are empirical.
/** Most fits finish sooner, so a drag shows them; a slower one should not hold up the next. */
export const USUAL_PATIENCE_MS = 1200;
/** After a fault the job is tried again, and each wait is twice the last, as the fault may last. */
const RETRY_MS = { first: 2000, longest: 60_000 };

/** @typedef {(signal: AbortSignal) => Promise<void>} Job */

/**
 * Runs one job at a time, and of those that wait, only the newest.
 * So results come in order, and a drag shows every picture that there is time for.
 */
export class Latest {
  /** @type {Job | null} */
  #waiting = null;
  /** @type {AbortController | null} */
  #running = null;
  #key = "";
  #abortTimer = 0;
  #retryTimer = 0;
  #retryWait = RETRY_MS.first;

  /**
   * @param {(error: Error) => void} onFailure It hears only of the newest job's failure.
   * @param {number} patience How many milliseconds a newer job waits before the running one is aborted.
   */
  constructor(onFailure, patience = USUAL_PATIENCE_MS) {
    this.onFailure = onFailure;
    this.patience = patience;
  }

  get busy() {
    return this.#running !== null;
  }

  /**
   * Nothing happens if `key` is the same as last time.
   * @param {string} key @param {Job} job
   */
  run(key, job, patience = this.patience) {
    if (key === this.#key) return;
    this.#key = key;
    this.#retryWait = RETRY_MS.first;
    this.#enqueue(job, patience);
  }

  cancel() {
    clearTimeout(this.#retryTimer);
    this.#key = "";
    this.#waiting = null;
    this.#running?.abort();
  }

  /** @param {Job} job @param {number} patience */
  #enqueue(job, patience) {
    clearTimeout(this.#retryTimer);
    this.#waiting = job;
    if (!this.#running) this.#drain();
    else if (!patience) this.#running.abort();
    else this.#abortTimer ||= setTimeout(() => this.#running?.abort(), patience);
  }

  async #drain() {
    while (this.#waiting) {
      const job = this.#waiting;
      this.#waiting = null;
      this.#running = new AbortController();
      try {
        await job(this.#running.signal);
      } catch (error) {
        if (!this.#running.signal.aborted && !this.#waiting) this.#fail(job, /** @type {Error} */ (error));
      }
      clearTimeout(this.#abortTimer);
      this.#abortTimer = 0;
    }
    this.#running = null;
  }

  /** @param {Job} job @param {Error} error */
  #fail(job, error) {
    if (error instanceof Fault) {
      this.#retryTimer = setTimeout(() => this.#enqueue(job, 0), this.#retryWait);
      this.#retryWait = Math.min(2 * this.#retryWait, RETRY_MS.longest);
    }
    this.onFailure(error);
  }
}
