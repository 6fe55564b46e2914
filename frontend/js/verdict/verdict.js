/** The verdict and the figures at the foot of the page, and the explanation and the warnings at its side. */

import { fitting } from "../experiment/fitting.js";
import { about, atLeast, NORM_NAMES } from "../numbers/format.js";
import { byId, make } from "../page/dom.js";
import { announce } from "../page/messages.js";
import { sentences } from "./sentences.js";

function render() {
  if (!fitting.shown) return;
  const { reply, asked } = fitting.shown;
  const [claim, beside] = sentences(reply, asked);
  byId("verdict").replaceChildren(make("strong", {}, claim), ` ${beside}`);
  // On data every point is tried. On a function with no proof, a worse point may have been missed.
  const isLowerBound = reply.proven_sup === null && reply.target.kind !== "data";
  const figures = [
    ["Nodes", (reply.network.width ?? 0).toLocaleString("en")],
    [NORM_NAMES.sup, isLowerBound ? `≥ ${atLeast(reply.errors.sup)}` : about(reply.errors.sup)],
    .../** @type {const} */ (["l2", "l1"]).map((norm) => [NORM_NAMES[norm], about(reply.errors[norm])]),
  ];
  byId("figures").replaceChildren(
    ...figures.map(([name, value]) => make("div", {}, make("dt", {}, name), make("dd", {}, value))),
  );
  // The server typesets this from its own words and numbers; it holds nothing that a user typed.
  byId("explanation").innerHTML =
    reply.explanation ?? "<p>You built this network by hand. Its error is measured like any other's.</p>";
  // The verdict itself says when its numbers are estimates.
  const warnings = reply.warnings.filter(({ code }) => code !== "estimated");
  byId("warnings").replaceChildren(...warnings.map(({ message }) => make("li", {}, message)));
  announce([claim, beside, ...warnings.map(({ message }) => message)].join(" "));
}

export function startVerdict() {
  fitting.onReply(render);
}
