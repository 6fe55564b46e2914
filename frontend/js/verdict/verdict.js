/** The verdict and the figures at the foot of the page, and the explanation and the warnings at its side. */

/** @import {Reply} from "../api/types.js" */
/** @import {Exhibit, StandIn} from "../experiment/on-show.js" */
import { onShow } from "../experiment/on-show.js";
import { errorIn, isRelative } from "../numbers/errors.js";
import { about, atLeast, NORM_NAMES, withPowersOfTen } from "../numbers/format.js";
import { byId, make, rebuild } from "../page/dom.js";
import { announce } from "../page/messages.js";
import { store } from "../state/store.js";
import { afterLull } from "../timing.js";
import { startProofCheck } from "./check.js";
import { startStandingMark } from "./standing.js";

const BY_HAND = "<p>You built this network by hand. Its error is measured like any other's.</p>";

/** The reply words its own network. This is for another in its place, such as a step of training. @param {StandIn} standIn @param {Reply} reply */
function standInWording({ name, errors }, { target }) {
  const claim = `This is ${name}.`;
  if (!errors) return { claim, beside: "" };
  const worst = target.kind === "data" ? about(errors.sup) : `at least ${atLeast(errors.sup)}`;
  return { claim, beside: `Its RMS error is about ${about(errors.l2)}, and its worst error is ${worst}.` };
}

/** @param {Reply} reply */
const isRelativeProven = ({ proven_relative, warnings }) =>
  typeof proven_relative === "number" && !warnings.some(({ code }) => code === "loose_relative");

/** Each as a name and a value. @param {Exhibit} exhibit */
function figuresOf({ reply, standIn }) {
  const { network, errors } = standIn ?? reply;
  const counts = {
    Nodes: network.width,
    Weights: network.layers.reduce((sum, { weights, biases }) => sum + biases.length * (weights[0].length + 1), 0),
    Pieces: standIn ? null : reply.details.pieces,
  };
  const sizes = Object.entries(counts).flatMap(([name, count]) => (count ? [[name, count.toLocaleString("en")]] : []));
  if (!errors) return sizes;
  // On data every point is tried. On a function with no tight proof, a worse point may have been missed.
  const proven = !standIn && reply.proven_sup !== null && !reply.warnings.some(({ code }) => code === "loose");
  const isLowerBound = !proven && reply.target.kind !== "data";
  const relative = errorIn(errors, "relative");
  const isSure = isRelativeProven(reply) || reply.target.kind === "data";
  /** @type {("l2" | "l1")[]} */
  const means = isRelative({ errors }) ? ["l2"] : ["l2", "l1"];
  return [
    ...sizes,
    ...(isRelative({ errors }) ? [[NORM_NAMES.relative, isSure ? about(relative) : `≥ ${atLeast(relative)}`]] : []),
    [NORM_NAMES.sup, isLowerBound ? `≥ ${atLeast(errors.sup)}` : about(errors.sup)],
    ...means.map((norm) => [NORM_NAMES[norm], about(errors[norm])]),
  ];
}

function explain() {
  // The server typesets this from its own words and numbers; it holds nothing that a user typed.
  const innerHTML = onShow.exhibit?.reply.explanation ?? (onShow.exhibit?.asked.imported ? "" : BY_HAND);
  rebuild(byId("explanation"), innerHTML, () => [...make("div", { innerHTML }).childNodes]);
}

/** Typeset mathematics is slow to lay out, and nobody reads it during a drag. */
const explainSoon = afterLull(explain);

function render() {
  const { exhibit } = onShow;
  if (!exhibit) return;
  const { reply, standIn } = exhibit;
  const wording = standIn ? standInWording(standIn, reply) : reply.wording;
  const [claim, beside] = [wording.claim, wording.beside].map(withPowersOfTen);
  byId("verdict").replaceChildren(byId("verdict-standing"), make("strong", {}, claim), ` ${beside}`);
  byId("figures").replaceChildren(
    ...figuresOf(exhibit).map(([name, value]) => make("div", {}, make("dt", {}, name), make("dd", {}, value))),
  );
  if (store.moving) explainSoon();
  else explain();
  // The verdict itself says when its numbers are estimates.
  const warnings = reply.warnings.filter(({ code }) => code !== "estimated");
  byId("warnings").replaceChildren(...warnings.map(({ message }) => make("li", {}, message)));
  announce([claim, beside, ...warnings.map(({ message }) => message)].join(" "));
}

export function startVerdict() {
  onShow.onChange(render);
  startStandingMark();
  startProofCheck();
}
