/** The result in words. Each sentence says whether its number is proven, measured or estimated. */

/** @import {Norm, Reply} from "../api/types.js" */
/** @import {StandIn} from "../experiment/on-show.js" */
/** @import {State} from "../state/settings.js" */
import { isOwnNetwork, methodOf } from "../experiment/catalog.js";
import { takesDepth } from "../experiment/depth.js";
import { requestOf } from "../experiment/requests.js";
import { errorIn, isRelative } from "../numbers/errors.js";
import { about, atLeast, atMost, counted, NORM_NAMES } from "../numbers/format.js";
import { floorsSentence } from "./depth.js";
import { relativeSentences } from "./relative.js";

/** The norm in which a method meets an ε. @param {Reply} reply @param {State} asked @returns {Norm} */
export const normOf = (reply, asked) => reply.guarantee?.norm ?? methodOf(asked).norm ?? asked.norm;

/** The ε that the reply's network was asked to meet, or null. @param {State} asked */
export const epsilonAsked = (asked) => (isOwnNetwork(asked) ? null : (requestOf(asked).epsilon ?? null));

/** A norm's name inside a sentence. @param {Norm} norm */
const inSentence = (norm) => NORM_NAMES[norm].replace(/^[A-Z](?=[a-z])/, (letter) => letter.toLowerCase());

/** What is known of the worst error, after the words "worst error". @param {Reply} reply */
function worstError({ errors, proven_sup, warnings, target }) {
  if (target.kind === "data") return `is ${about(errors.sup)}.`;
  if (proven_sup === null) return `is at least ${atLeast(errors.sup)}. No upper bound is proven.`;
  if (!warnings.some(({ code }) => code === "loose")) return `is at most ${atMost(proven_sup)}, proven.`;
  return `is at least ${atLeast(errors.sup)} and, by a loose proof, at most ${atMost(proven_sup)}.`;
}

/** @param {Reply} reply @param {State} asked @param {number} epsilon */
function epsilonSentences(reply, asked, epsilon) {
  const norm = normOf(reply, asked);
  const [error, name] = [errorIn(reply.errors, norm), inSentence(norm)];
  const met = error <= epsilon + reply.details.rounding_level;
  const average = reply.guarantee?.kind === "expected" ? " The theorem promises it only on average over draws." : "";
  const nodes = counted(reply.network.width ?? 0, "node");
  return [
    `ε = ${about(epsilon, 6)} is ${met ? "met" : "missed"} in the ${name}, which is about ${about(error)} with ${nodes}.`,
    `${average} ε does not bound the worst error, which ${worstError(reply)}`.trim(),
  ];
}

/** @param {Reply} reply @param {State} asked @param {string} floors For a deep network. */
function fieldSentences(reply, asked, floors) {
  const { errors, proven_sup, floor, guarantee, details } = reply;
  const norm = guarantee?.norm === "l1" ? "l1" : "l2";
  const mean = `${NORM_NAMES[norm]} about ${about(errors[norm])}.`;
  const deviation = `The target's standard deviation is ${about(details.standard_deviation ?? 0)}.`;
  const worst =
    proven_sup === null ? `Worst error at least ${atLeast(errors.sup)}.` : `The worst error ${worstError(reply)}`;
  if (floors) return [worst, floors];
  // A floor is of the worst error, so it says nothing to a method that aims at a mean.
  const aimsAtWorst = normOf(reply, asked) === "sup";
  const beside = aimsAtWorst && floor?.value ? floor.statement : deviation;
  return aimsAtWorst && proven_sup !== null ? [worst, `${mean} ${beside}`] : [mean, `${worst} ${beside}`];
}

/** @param {Reply} reply @param {State} asked */
function dataSentences({ errors, details }, asked) {
  const { held_out_errors: held, true_errors: truly } = details;
  // An ε in the RMS error has its own sentences, so an ε here bounds the worst error.
  const norm = epsilonAsked(asked) === null ? "l2" : "sup";
  const unseen = [
    held && `At the points held out it is ${about(held[norm])}.`,
    truly &&
      `Against the true function it is ${norm === "sup" ? `at least ${atLeast(truly.sup)}` : `about ${about(truly.l2)}`}.`,
  ];
  return [
    `${NORM_NAMES[norm]} ${about(errors[norm])} at the fitted points.`,
    unseen.filter(Boolean).join(" ") || "Hold some out to see whether it overfits.",
  ];
}

/** The claim, and what to set beside it. @param {Reply} reply @param {State} asked */
export function sentences(reply, asked) {
  if (isRelative(reply)) return relativeSentences(reply);
  const { errors, proven_sup, floor, guarantee, details, target, network } = reply;
  const [nodes, epsilon] = [counted(network.width ?? 0, "node"), epsilonAsked(asked)];
  const isLoose = reply.warnings.some(({ code }) => code === "loose");
  const isExact = proven_sup !== null && !isLoose && errors.sup <= details.rounding_level;
  const floors = isOwnNetwork(asked) || takesDepth(asked) ? floorsSentence(reply, isExact) : "";
  if (isExact && target.kind !== "data") return [`Exact with ${nodes}, to within rounding.`, floors];
  if (epsilon !== null && normOf(reply, asked) !== "sup") return epsilonSentences(reply, asked, epsilon);
  if (target.kind === "field") return fieldSentences(reply, asked, floors);
  if (target.kind === "data") return dataSentences(reply, asked);
  const method = methodOf(asked);
  const whose = isOwnNetwork(asked) ? "Your network's" : method.trained ? "The trained network's" : "This network's";
  const claim = `${whose} worst error ${worstError(reply)}`;
  if (floors) return [claim, floors];
  if (epsilon !== null && details.theorem_width) {
    return [claim, `It takes ${nodes}; the grid theorem asks for ${about(details.theorem_width, 12)}.`];
  }
  if (guarantee && !method.borrowed_guarantee) return [claim, guarantee.statement];
  return [claim, floor?.value ? floor.statement : ""];
}

/** The same, for a network that has been measured at most, and never proven. @param {StandIn} standIn @param {Reply} reply */
export function standInSentences({ name, errors }, { target }) {
  if (!errors) return [`This is ${name}.`, ""];
  const worst = target.kind === "data" ? about(errors.sup) : `at least ${atLeast(errors.sup)}`;
  return [`This is ${name}.`, `Its RMS error is about ${about(errors.l2)}, and its worst error is ${worst}.`];
}
