/** One moment of training: the network beside the best of its width, and the error so far beneath them. */

/** @import {OneVariableReply, Reply, Snapshot} from "../../api/types.js" */
/** @import {Surface} from "./surface.js" */
/** @import {State} from "../../state/settings.js" */
import { methodOf } from "../../experiment/catalog.js";
import { keyOf } from "../../experiment/request-key.js";
import { requestOf } from "../../experiment/requests.js";
import { extent, LEAST_POSITIVE, paddedToHold } from "../../numbers/ranges.js";
import { byId } from "../../page/dom.js";
import { axis, logAxis, rangeAround, showing } from "../../plotting/axes.js";
import { offerSeries } from "../../plotting/csv.js";
import { draw } from "../../plotting/plotly.js";
import { colour, margins, scale } from "../../plotting/style.js";
import { dots, line } from "../../plotting/traces.js";
import { withoutFixed } from "../field/fixed.js";
import { BARE } from "../field/plot.js";
import { fitSeries } from "../fit/series.js";
import { axisNames, nodeAxis, nodeTicks, targetTraces, ticksName } from "../fit/traces.js";
import { ERROR_SHARE } from "./surface.js";
import { captionFor } from "./words.js";

/** The best error is drawn no lower than this share of the first, or an exact fit would flatten the rest. Empirical. */
const LOWEST_SHARE = 1e-9;

/** @param {State} asked @param {Reply} best @param {Snapshot[]} past Up to the one on show. */
async function seriesOf(asked, best, past) {
  const [steps, { plot }] = [past.map(({ step }) => step), past[past.length - 1]];
  const errors = [
    { name: "Training's error", x: steps, y: past.map(({ errors }) => errors.l2) },
    { name: "Best's error", x: steps, y: steps.map(() => best.errors.l2) },
  ];
  if (!plot) return errors;
  const reply = /** @type {OneVariableReply} */ (best);
  const fitted = await fitSeries(reply, asked);
  const bestCurve = reply.plot.between ?? reply.plot;
  return [
    ...fitted.filter(({ name }) => ["Target g", "Data", "Held out"].includes(name)),
    { name: "Best", x: bestCurve.x, y: bestCurve.network },
    { name: "Trained", x: plot.x, y: plot.network },
    ...errors,
  ];
}

/** Where the error goes beneath a surface, whose figure has no margins. */
function beneathSurface() {
  const [{ offsetWidth, offsetHeight }, { l, r, b }] = [byId("plot"), margins()];
  const [across, up] = [l / offsetWidth, Math.min(b / offsetHeight, ERROR_SHARE / 2)];
  return { x: [across, 1 - r / offsetWidth], y: [up, ERROR_SHARE] };
}

/**
 * The lower plot: error against step.
 * @param {State} asked @param {Reply} best @param {Snapshot[]} past @param {{x: number[], y: number[]}} place
 */
function errorPanel(asked, best, past, place) {
  const now = past[past.length - 1];
  const [steps, errors] = [past.map(({ step }) => step), past.map(({ errors }) => errors.l2)];
  const lastStep = Number(asked.options.steps ?? methodOf(asked).options.steps.default);
  const lowest = Math.max(best.errors.l2, errors[0] * LOWEST_SHARE, LEAST_POSITIVE);
  const [low, high] = extent([lowest, errors[0], ...errors.map((error) => error || lowest)]);
  const axes = { xaxis: "x2", yaxis: "y2" };
  const labels = place.y[1] < 1 ? 3 : 6;
  return {
    traces: [
      line("Training's error", "error", steps, errors, axes),
      line(now.plot ? "" : "Best's error", "theory", [0, lastStep], [lowest, lowest], axes),
      dots("", "error", [now.step], [now.errors.l2], { ...axes, size: 9 }),
    ],
    layout: {
      xaxis2: axis("Step", { range: rangeAround([0, lastStep]), domain: place.x, anchor: "y2", zeroline: false }),
      yaxis2: logAxis("RMS error", [low / 2, high * 2], { domain: place.y, anchor: "x2" }, labels),
    },
  };
}

/** @param {State} asked @param {Reply} bestReply @param {Snapshot[]} past Up to the one to show. @param {Surface | null} surface */
export function drawTraining(asked, bestReply, past, surface) {
  const now = past[past.length - 1];
  // Data with many inputs have no upper plot, and the error takes the whole height.
  const place = surface ? beneathSurface() : { x: [0, 1], y: [0, now.plot ? 0.29 : 1] };
  const [caption, { traces, layout }] = [captionFor(now, bestReply), errorPanel(asked, bestReply, past, place)];
  byId("caption").textContent = caption;
  offerSeries("plot", async () => [...(surface?.series ?? []), ...(await seriesOf(asked, bestReply, past))]);
  const uirevision = keyOf(requestOf(asked));
  if (surface) {
    const font = { color: colour("theory"), size: 11 * scale() };
    const height = Math.log10(/** @type {number[]} */ (traces[1].y)[0]);
    const best = { text: "Best", xref: "x2", yref: "y2", x: 0, y: height, xanchor: "left", yanchor: "bottom", font };
    const annotations = [...surface.annotations, { ...best, showarrow: false, borderpad: 0 }];
    const whole = { ...surface.layout, ...layout, annotations, uirevision, ...BARE };
    return draw(byId("plot"), caption, [...surface.traces, ...traces], whole);
  }
  if (!now.plot) return draw(byId("plot"), caption, traces, { ...layout, uirevision });
  const best = /** @type {OneVariableReply} */ (withoutFixed(bestReply));
  const [domain, bestCurve] = [best.target.domain[0], best.plot.between ?? best.plot];
  const curves = [
    ...targetTraces(best),
    line("Best", "theory", bestCurve.x, bestCurve.network, { width: 1.6 }),
    line("Trained", "network", now.plot.x, now.plot.network),
    nodeTicks(now.network, domain),
  ];
  const heights = paddedToHold(best.plot.target, 0.2, now.plot.network);
  return draw(byId("plot"), caption, [...curves, ...traces], {
    ...layout,
    uirevision,
    xaxis: axis("", { range: rangeAround(domain), anchor: "y3", zeroline: false }),
    yaxis: axis(axisNames(best, asked)[1], { domain: [0.44, 1], ...showing(heights) }),
    yaxis3: nodeAxis([0.385, 0.42], ticksName(now.network)),
  });
}
