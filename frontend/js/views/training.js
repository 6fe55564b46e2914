/** Training as it happens, beside the best network of the same width. */

/** @import {State} from "../properties.js" */
/** @import {Reply, Snapshot} from "../types.js" */
import { call, Latest, stream } from "../api.js";
import { button, byId, rebuild } from "../dom.js";
import { report, withProgress } from "../messages.js";
import { about, counted, extent, padded } from "../numbers.js";
import { axis, dots, draw, line, logAxis } from "../plot.js";
import { keyOf, requestOf } from "../requests.js";
import { offerSeries } from "../series.js";
import { fitSeries, namesOf, nodeAxis, nodeTicks, targetTraces } from "./fit.js";

const FRAME = 90;
const channel = new Latest((error) => report("training", error.message), 0);
/** @type {{asked: State, best: Reply, snapshots: Snapshot[]} | null} */
let run = null;
let position = 0;
let timer = 0;

const pauseButton = button("Pause", () => setPlaying(!timer));
const stepButton = button("Step", () => {
  setPlaying(false);
  advance();
});
const restartButton = button("Restart", () => {
  position = 0;
  paint();
  setPlaying(true);
});

/** @param {boolean} playing */
function setPlaying(playing) {
  clearInterval(timer);
  timer = playing ? setInterval(advance, FRAME) : 0;
  pauseButton.textContent = playing ? "Pause" : "Resume";
}

function advance() {
  if (run?.snapshots[position]?.stopped) return setPlaying(false);
  if (run?.snapshots[position + 1]) position++;
  paint();
}

export function stopTraining() {
  channel.cancel();
  setPlaying(false);
  report("training", "");
  run = null;
}

/** @param {State} asked */
export function showTraining(asked) {
  rebuild(byId("view-controls"), "training", () => [pauseButton, stepButton, restartButton]);
  const request = requestOf(asked);
  channel.run(keyOf(request), async (signal) => {
    const { target, activation, width } = request;
    /** @type {Reply} */
    const best = await withProgress(call("approximate", { target, activation, width, norm: "l2" }, signal));
    /** @type {Snapshot[]} */
    const snapshots = [];
    [run, position] = [{ asked, best, snapshots }, 0];
    report("training", "");
    const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
    setPlaying(!still);
    for await (const snapshot of stream("train", request, signal)) {
      snapshots.push(snapshot);
      if (still && snapshot.stopped) position = snapshots.length - 1;
      if (snapshots.length === 1 || (still && snapshot.stopped)) paint();
    }
  });
  paint();
}

/** @param {Snapshot} now @param {Reply} best */
function captionFor(now, best) {
  const [own, least] = [now.errors.l2, best.errors.l2];
  const gap =
    least <= best.details.rounding_level
      ? "The best network of this width is exact."
      : `That is ${about(own / least, 2)} times the error of the best network found at this width, ${about(least)}.`;
  const dead = now.dead_nodes ? ` ${counted(now.dead_nodes, "ReLU")} ${now.dead_nodes === 1 ? "is" : "are"} dead.` : "";
  const end = { finished: " Finished.", diverged: " Training diverged here.", dead: " So the run stops here." };
  return `Step ${now.step.toLocaleString("en")}: RMS error ${about(own)}. ${gap}${dead}${Reflect.get(end, now.stopped ?? "") ?? ""}`;
}

/** @param {State} asked @param {Reply} best @param {Snapshot[]} past Up to the one on show. */
async function seriesOf(asked, best, past) {
  const [steps, { plot }] = [past.map(({ step }) => step), past[past.length - 1]];
  const errors = [
    { name: "Training's error", x: steps, y: past.map(({ errors }) => errors.l2) },
    { name: "Best's error", x: steps, y: steps.map(() => best.errors.l2) },
  ];
  if (!plot) return errors;
  const fitted = await fitSeries(best, asked);
  const bestCurve = best.plot.between ?? best.plot;
  return [
    ...fitted.filter(({ name }) => ["Target g", "Data", "Held out"].includes(name)),
    { name: "Best", x: bestCurve.x, y: bestCurve.network },
    { name: "Trained", x: plot.x, y: plot.network },
    ...errors,
  ];
}

function paint() {
  const now = run?.snapshots[position];
  if (!run || !now) return;
  const { asked, best, snapshots } = run;
  const steps = Number(asked.options.steps ?? 2000);
  const lowest = Math.max(best.errors.l2, snapshots[0].errors.l2 * 1e-9, 1e-300);
  const past = snapshots.slice(0, position + 1);
  const onLoss = { xaxis: "x2", yaxis: "y2" };
  const traces = [
    line(
      "Training's error",
      "error",
      past.map(({ step }) => step),
      past.map(({ errors }) => errors.l2),
      onLoss,
    ),
    line("", "theory", [0, steps], [lowest, lowest], onLoss),
    dots("", "error", [now.step], [now.errors.l2], { ...onLoss, size: 9 }),
  ];
  const [low, high] = extent([lowest, snapshots[0].errors.l2, ...past.map(({ errors }) => errors.l2 || lowest)]);
  const loss = {
    xaxis2: axis("Step", { range: padded([0, steps], 0.012), anchor: "y2", zeroline: false }),
    yaxis2: logAxis(
      "RMS error",
      [low / 2, high * 2],
      {
        domain: [0, now.plot ? 0.29 : 1],
        anchor: "x2",
      },
      now.plot ? 3 : 6,
    ),
  };
  const caption = captionFor(now, best);
  byId("caption").textContent = caption;
  pauseButton.disabled = stepButton.disabled = Boolean(now.stopped);
  offerSeries("plot", () => seriesOf(asked, best, past));
  if (!now.plot) return draw(byId("plot"), caption, traces, loss);
  const [domain, bestCurve] = [best.target.domain[0], best.plot.between ?? best.plot];
  const curves = [
    ...targetTraces(best),
    line("Best", "theory", bestCurve.x, bestCurve.network, { width: 1.6 }),
    line("Trained", "network", now.plot.x, now.plot.network),
    nodeTicks(now.network, domain),
  ];
  return draw(byId("plot"), caption, [...curves, ...traces], {
    ...loss,
    uirevision: keyOf(requestOf(asked)),
    xaxis: axis("", { range: padded(domain, 0.012), anchor: "y3", zeroline: false }),
    yaxis: axis(namesOf(best, asked)[1], { domain: [0.44, 1], range: padded(best.plot.target, 0.2) }),
    yaxis3: nodeAxis([0.38, 0.43]),
  });
}
