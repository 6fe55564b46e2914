/** Keeping replies in order when requests are made faster than they are answered. */

/** Empirical. Most fits finish sooner, so a drag shows them; a slower one should not hold up the next. */
const USUAL_PATIENCE_MS = 1200;

/**
 * Runs one job at a time, and of those that wait, only the newest.
 * So results come in order, and a drag shows every picture that there is time for.
 */
export class Latest {
  /** @type {((signal: AbortSignal) => Promise<void>) | null} */
  #waiting = null;
  /** @type {AbortController | null} */
  #running = null;
  #key = "";
  #timer = 0;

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
   * @param {string} key @param {(signal: AbortSignal) => Promise<void>} job
   */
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
