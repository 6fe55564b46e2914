/** One variable: the fit, the error beneath it on the same axis, and where the nodes sit. */

/** @import {OneVariableReply} from "../../api/types.js" */
/** @import {State} from "../../state/settings.js" */
import { methodOf } from "../../experiment/catalog.js";
import { epsilonAsked, normOf } from "../../experiment/epsilon.js";
import { keyOf } from "../../experiment/request-key.js";
import { targetOf } from "../../experiment/requests.js";
import { errorIn, isRelative, RELATIVE_ROUNDING } from "../../numbers/errors.js";
import { about, counted } from "../../numbers/format.js";
import { extent, padded, paddedToHold } from "../../numbers/ranges.js";
import { byId } from "../../page/dom.js";
import { axis, rangeAround, showing, signedAxis } from "../../plotting/axes.js";
import { offerSeries } from "../../plotting/csv.js";
import { draw, isShort } from "../../plotting/plotly.js";
import { colour } from "../../plotting/style.js";
import { dots, line, region } from "../../plotting/traces.js";
import { store } from "../../state/store.js";
import { bandEdge, errorSeries, fitSeries, toggledSeries } from "./series.js";
import { axisNames, nodeAxis, nodeTicks, targetTraces, ticksName } from "./traces.js";

// All of these are empirical.
/** The room above and below the target, as a share of its range. */
const MARGINS = { usual: 0.13, withNodes: 0.45, zoomedOut: 1 };
/** The axis holds each single node that stays within this many ranges of the target. More would flatten the fit. */
const FARTHEST_NODE = 2;
/** The error axis reaches this many times the worst error. A drag gets more room, so that the axis moves less. */
const ERROR_HEADROOM = { still: 1.25, moving: 1.8 };
/** During a drag, the error axis shrinks only when the error has become this many times smaller than it. */
const MOST_SHRINKAGE = 25;
/** When a drag ends, the plot is drawn again only if the error axis is this many times the error. */
const MOST_SLACK = 3;
/** The error axis reaches at least this many times the rounding level, so that rounding looks flat. */
const LEAST_ROUNDING_LEVELS = 20;

const ON_ERROR_AXIS = { yaxis: "y2" };

/**
 * The band's half height: the worst error asked for, or else the best bound known.
 * @param {OneVariableReply} reply @param {State} asked
 */
function epsilonOf(reply, asked) {
  const { guarantee, proven_sup, errors } = reply;
  if (isRelative(reply)) return epsilonAsked(asked) ?? reply.proven_relative ?? errorIn(errors, "relative");
  // An ε in another norm says nothing of how far the network strays.
  const wanted = normOf(reply, asked) === "sup" ? epsilonAsked(asked) : null;
  const promised = guarantee?.norm === "sup" && !methodOf(asked).borrowed_guarantee;
  return wanted ?? (promised ? guarantee.value : (proven_sup ?? errors.sup));
}

/** @param {OneVariableReply} reply @param {number} epsilon */
function bandTraces(reply, epsilon) {
  const { plot, target } = reply;
  const [low, high] = target.domain[0];
  const outline = [...bandEdge(reply, epsilon), ...bandEdge(reply, -epsilon).reverse()];
  return [
    region(
      `g ± ${about(epsilon)}${isRelative(reply) ? "|g|" : ""}`,
      "theory",
      [...plot.x, ...[...plot.x].reverse()],
      outline,
    ),
    region("", "theory", [low, high, high, low], [epsilon, epsilon, -epsilon, -epsilon], ON_ERROR_AXIS),
  ];
}

/** What each node adds to the network, as one trace with gaps. @param {OneVariableReply} reply */
function singleNodeTraces({ plot: { nodes }, network }) {
  if (!nodes?.length) return [];
  const [allX, allY] = [nodes.flatMap(({ x }) => [...x, null]), nodes.flatMap(({ y }) => [...y, null])];
  const name = nodes.length < (network.width ?? 0) ? `${nodes.length} of the nodes` : "Single nodes";
  return [line(name, "other", allX, allY, { width: 1, hoverinfo: "skip" })];
}

/** @param {OneVariableReply} reply */
function networkAndTargetTraces(reply) {
  const { plot } = reply;
  const curve = plot.beyond ?? plot.between ?? plot;
  const network = line("Network f", "network", curve.x, curve.network);
  // A dashed target shows on top of the network; a cloud of points would hide it.
  return plot.between ? [...targetTraces(reply), network] : [network, ...targetTraces(reply)];
}

/** @param {OneVariableReply} reply */
function errorTrace(reply) {
  const { name, x, y } = errorSeries(reply, isRelative(reply));
  if (reply.plot.between) return dots(name, "error", x, y, { ...ON_ERROR_AXIS, size: 3.5 });
  const fill = { fill: "tozeroy", fillcolor: colour("error", 0.13) };
  return line(name, "error", x, y, { ...ON_ERROR_AXIS, width: 1.5, ...fill });
}

/** Grey over a stretch that lies outside the domain. @param {number} x0 @param {number} x1 */
function shading(x0, x1) {
  const look = { fillcolor: colour("other", 0.13), line: { width: 0 }, layer: "below" };
  return { type: "rect", x0, x1, yref: "paper", y0: 0, y1: 1, ...look };
}

/**
 * The heights to show: the target's, the network's on the domain, and those of single nodes.
 * @param {OneVariableReply} reply @param {State} asked
 */
function heightsFor({ plot: { beyond, nodes, target, network } }, asked) {
  const withNodes = Boolean(nodes?.length);
  const margin = beyond ? MARGINS.zoomedOut : withNodes ? MARGINS.withNodes : MARGINS.usual;
  const [low, high] = padded([...target, 0], FARTHEST_NODE);
  const near = (nodes ?? []).filter(({ y }) => y.every((value) => value !== null && value >= low && value <= high));
  const others = [...network, ...near.flatMap(({ y }) => y)];
  // The axis holds still for a network that is being built by hand, which one drag can make very tall.
  const isByHand = asked.view === "build" && asked.hand;
  return paddedToHold(withNodes ? [...target, 0] : target, margin, isByHand ? [] : others);
}

/** @param {OneVariableReply} reply @param {State} asked @param {number[]} heights @param {number} errorReach */
function layoutFor(reply, asked, heights, errorReach) {
  const { beyond, nodes } = reply.plot;
  const [[low, high], withNodes] = [reply.target.domain[0], Boolean(nodes?.length)];
  const range = beyond ? [beyond.x[0], beyond.x[beyond.x.length - 1]] : rangeAround([low, high]);
  const [xName, yName] = axisNames(reply, asked);
  return {
    // Plotly keeps the user's zoom for as long as this stays the same.
    uirevision: keyOf([targetOf(asked), Boolean(beyond), withNodes]),
    xaxis: axis(xName, { range, anchor: "y2", zeroline: false, nticks: 9 }),
    yaxis: axis(yName, { domain: [0.33, 1], ...showing(heights) }),
    yaxis2: signedAxis(errorReach, { domain: [0, 0.24], fixedrange: true }, isShort(byId("plot"))),
    yaxis3: nodeAxis([0.268, 0.302], ticksName(reply.network)),
    shapes: beyond ? [shading(range[0], low), shading(high, range[1])] : [],
  };
}

export class FitPlot {
  /** How far the error axis reaches on each side of 0. */
  #errorReach = 0;
  /** The range of the upper axis. @type {number[]} */
  #heights = [];
  /** Whether a drag has left either axis too long for what is on show. */
  #slack = false;

  /** Whether the plot must be drawn again, now that a drag has ended. It says so once. */
  takeUpSlack() {
    const slack = this.#slack;
    this.#slack = false;
    return slack;
  }

  /** @param {OneVariableReply} reply @param {State} asked */
  draw(reply, asked) {
    const { errors, details, network } = reply;
    const [low, high] = reply.target.domain[0];
    const epsilon = store.state.band ? epsilonOf(reply, asked) : null;
    const traces = [
      ...(epsilon === null ? [] : bandTraces(reply, epsilon)),
      ...singleNodeTraces(reply),
      ...networkAndTargetTraces(reply),
      errorTrace(reply),
      nodeTicks(network, [low, high]),
    ];
    const norm = isRelative(reply) ? "relative" : "sup";
    const rounding = LEAST_ROUNDING_LEVELS * (isRelative(reply) ? RELATIVE_ROUNDING : details.rounding_level);
    this.#keepInSight(
      Math.max(errorIn(errors, norm), errorIn(details.held_out_errors, norm) || 0, epsilon ?? 0, rounding) || 1,
    );
    this.#makeRoom(heightsFor(reply, asked));
    const summary =
      `The target, and a network of ${counted(network.width ?? 0, "node")}, from ${about(low)} to ${about(high)}. ` +
      `Their largest difference is ${about(errors.sup)}.`;
    offerSeries("plot", async () => [
      ...(await fitSeries(reply, asked)),
      ...toggledSeries(reply, reply.plot.between ? null : epsilon),
    ]);
    return draw(byId("plot"), summary, traces, layoutFor(reply, asked, this.#heights, this.#errorReach));
  }

  /** During a drag the upper axis only grows. @param {number[]} heights */
  #makeRoom(heights) {
    this.#heights = store.moving ? extent([...this.#heights, ...heights]) : heights;
    this.#slack ||= String(this.#heights) !== String(heights);
  }

  /**
   * During a drag the error axis holds still while it can, so that the error is seen to shrink.
   * @param {number} worst
   */
  #keepInSight(worst) {
    const { moving } = store;
    if (!moving || worst > this.#errorReach || worst < this.#errorReach / MOST_SHRINKAGE)
      this.#errorReach = worst * (moving ? ERROR_HEADROOM.moving : ERROR_HEADROOM.still);
    this.#slack = this.#errorReach > MOST_SLACK * worst;
  }
}
