/** Training as it happens. Snapshots stream in as fast as they are computed, and are played back at a steady pace. */

/** @import {Reply, Snapshot} from "../../api/types.js" */
/** @import {Shown} from "../../experiment/fitting.js" */
import { call, stream } from "../../api/client.js";
import { Latest } from "../../api/latest.js";
import { deepestUpTo, depthOf } from "../../experiment/depth.js";
import { onShow } from "../../experiment/on-show.js";
import { keyOf } from "../../experiment/request-key.js";
import { requestOf } from "../../experiment/requests.js";
import { appearance } from "../../page/appearance.js";
import { button, byId, prefersReducedMotion, rebuild } from "../../page/dom.js";
import { report } from "../../page/messages.js";
import { withProgress } from "../../page/progress.js";
import { DEFAULTS } from "../../state/settings.js";
import { drawTraining } from "./plot.js";

/** Empirical. */
const FRAME_MS = 90;

export class TrainingView {
  #requests = new Latest((error) => report("training", error.message), 0);
  /**
   * `best` is the solver's network of the same width, with as many of the layers as it can build.
   * @type {{shown: Shown, best: Reply, snapshots: Snapshot[]} | null}
   */
  #run = null;
  /** The index of the snapshot on show. */
  #position = 0;
  /** 0 while paused. */
  #timer = 0;

  #pauseButton = button("Pause", () => this.#setPlaying(!this.#timer));
  #stepButton = button("Step", () => {
    this.#setPlaying(false);
    this.#advance();
  });
  #restartButton = button("Restart", () => {
    this.#position = 0;
    this.#paint();
    this.#setPlaying(true);
  });

  /** @param {Shown} shown */
  show(shown) {
    rebuild(byId("view-controls"), "training", () => [this.#pauseButton, this.#stepButton, this.#restartButton]);
    this.#requests.run(keyOf(requestOf(shown.asked)), (signal) => this.#train(shown, signal));
    this.#paint();
  }

  stop() {
    this.#requests.cancel();
    this.#setPlaying(false);
    report("training", "");
    this.#run = null;
  }

  /** @param {Shown} shown @param {AbortSignal} signal */
  async #train(shown, signal) {
    const request = requestOf(shown.asked);
    const { target, activation, width } = request;
    const depth = deepestUpTo({ ...shown.asked, method: DEFAULTS.method }, depthOf(shown.asked));
    const rival = { target, activation, width, ...(depth > 1 && { options: { depth } }) };
    const best = await withProgress(call("approximate", { ...rival, norm: "l2" }, signal));
    /** @type {Snapshot[]} */
    const snapshots = [];
    this.#run = { shown, best, snapshots };
    this.#position = 0;
    const animated = !prefersReducedMotion() && !appearance.isForPaper;
    this.#setPlaying(animated);
    for await (const snapshot of stream("train", request, signal, ({ stopped }) => stopped)) {
      report("training", "");
      snapshots.push(snapshot);
      const jumpToEnd = !animated && snapshot.stopped;
      if (jumpToEnd) this.#position = snapshots.length - 1;
      if (snapshots.length === 1 || jumpToEnd) this.#paint();
    }
  }

  /** @param {boolean} playing */
  #setPlaying(playing) {
    clearInterval(this.#timer);
    this.#timer = playing ? setInterval(() => this.#advance(), FRAME_MS) : 0;
    this.#pauseButton.textContent = playing ? "Pause" : "Resume";
  }

  #advance() {
    if (this.#run?.snapshots[this.#position]?.stopped) return this.#setPlaying(false);
    if (!this.#run?.snapshots[this.#position + 1]) return;
    this.#position++;
    this.#paint();
  }

  #paint() {
    const now = this.#run?.snapshots[this.#position];
    if (!this.#run || !now) return;
    const { shown, best, snapshots } = this.#run;
    this.#pauseButton.disabled = this.#stepButton.disabled = Boolean(now.stopped);
    const { network, errors, step } = now;
    // The last snapshot is the reply's own network, whose error has been proven.
    const isResult = now.stopped && keyOf(network) === keyOf(shown.reply.network);
    const standIn = { network, errors, name: `the network at step ${step.toLocaleString("en")} of training` };
    onShow.set(isResult ? shown : { ...shown, standIn });
    drawTraining(shown.asked, best, snapshots.slice(0, this.#position + 1));
  }
}
