/** The result in words: the sentence and the figures at the foot of the page, and the theorem at its side. */

/** @import {State} from "./properties.js" */
/** @import {Reply} from "./types.js" */
import { byId, make } from "./dom.js";
import { onReply, shown } from "./experiment.js";
import { announce } from "./messages.js";
import { about, atMost, counted, NORM_NAMES } from "./numbers.js";

/** The claim, and what to set beside it. @param {Reply} reply @param {State} asked */
function sentences({ errors, proven_sup, floor, guarantee, details, target, network }, asked) {
  const nodes = counted(network.width ?? 0, "node");
  if (target.kind === "field") {
    const beside = `Estimated at points that the fit never saw. The target's standard deviation is ${about(details.standard_deviation ?? 0)}.`;
    const norm = guarantee?.norm ?? "l2";
    return [`${NORM_NAMES[norm]} about ${about(errors[norm])}.`, beside];
  }
  if (target.kind === "data") {
    const held = details.held_out_errors;
    return [
      `RMS error ${about(errors.l2)} at the fitted points.`,
      held ? `At the points held out it is ${about(held.l2)}.` : "Hold some out to see whether it overfits.",
    ];
  }
  if (errors.sup <= details.rounding_level) return [`Exact with ${nodes}, to within rounding.`, ""];
  const whose = asked.hand ? "Your network's" : asked.method === "train" ? "The trained network's" : "This network's";
  const claim =
    proven_sup === null
      ? `${whose} worst error is about ${about(errors.sup)}, not proven.`
      : `${whose} worst error is at most ${atMost(proven_sup)}, proven.`;
  if (asked.epsilon !== null && details.theorem_width) {
    return [claim, `It takes ${nodes}; the grid theorem asks for ${about(details.theorem_width, 12)}.`];
  }
  if (guarantee && asked.method !== "best") return [claim, guarantee.statement];
  return [claim, floor?.value ? floor.statement : ""];
}

function render() {
  if (!shown) return;
  const { reply, state } = shown;
  const [claim, beside] = sentences(reply, state);
  byId("verdict").replaceChildren(make("strong", {}, claim), ` ${beside}`);
  const figures = [
    ["Nodes", (reply.network.width ?? 0).toLocaleString("en")],
    .../** @type {const} */ (["sup", "l2", "l1"]).map((norm) => [NORM_NAMES[norm], about(reply.errors[norm])]),
  ];
  byId("figures").replaceChildren(
    ...figures.map(([name, value]) => make("div", {}, make("dt", {}, name), make("dd", {}, value))),
  );
  // The server typesets this from its own words and numbers; it holds nothing that a user typed.
  byId("explanation").innerHTML =
    reply.explanation ?? "<p>You built this network by hand. Its error is measured like any other's.</p>";
  const warnings = reply.warnings.filter(({ code }) => code !== "estimated");
  byId("warnings").replaceChildren(...warnings.map(({ message }) => make("li", {}, message)));
  announce([claim, beside, ...warnings.map(({ message }) => message)].join(" "));
}

export function startVerdict() {
  onReply(render);
}
