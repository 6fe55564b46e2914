/** A challenge: each number that is graded, the judgement, and the way to a solution. */

/** @import {Shown} from "../experiment/fitting.js" */
/** @import {Standing} from "../experiment/on-show.js" */
/** @import {Place} from "./library.js" */
import { Refusal } from "../api/client.js";
import { fitting } from "../experiment/fitting.js";
import { standingOf } from "../experiment/on-show.js";
import { ownNetworkOf, requestOf, targetOf } from "../experiment/requests.js";
import { button, byId, make, rebuild } from "../page/dom.js";
import { store } from "../state/store.js";
import { changesInWords, experimentKey } from "./changes.js";
import { typeset } from "./definitions.js";
import { conditionsOf } from "./goals.js";
import { solvedAt, stateAt } from "./library.js";
import { fillSlots } from "./paths.js";
import { progress } from "./progress.js";

/** @typedef {ReturnType<typeof conditionsOf>} Conditions */

/** What a lesson's paths are looked up in. @param {Pick<Shown, "reply" | "asked">} shown */
export const sourceOf = ({ reply, asked }) => ({
  ...reply,
  request: ownNetworkOf(asked) ? { target: targetOf(asked) } : requestOf(asked),
});

/** Why the experiment cannot be judged, if it cannot. @param {Standing} standing */
function obstacle(standing) {
  if (standing === "failed")
    return `Not judged: these settings ${fitting.failure instanceof Refusal ? "were refused" : "could not be computed"}.`;
  if (standing === "draft") return "Not judged yet: these numbers are a quick fit's.";
  return standing === "waiting" ? "Not judged yet: the fit is being computed." : "";
}

/** @param {Conditions} conditions @param {boolean} judged @param {boolean} known Whether there are numbers. */
function showConditions(conditions, judged, known) {
  const broken = conditions.filter(({ isRule, holds }) => isRule && known && !holds);
  const listed = [
    ...conditions.filter(({ isRule }) => !isRule),
    ...new Map(broken.map((rule) => [rule.label, rule])).values(),
  ];
  rebuild(byId("conditions"), [listed, judged], () =>
    listed.map(({ label, value, wanted, holds }) =>
      make(
        "tr",
        { className: judged ? (holds ? "right" : "wrong") : "" },
        make("th", { scope: "row" }, label),
        make("td", { className: "value" }, value),
        make("td", {}, `needs ${wanted}`),
        make(
          "td",
          { ariaLabel: judged ? (holds ? "holds" : "fails") : "not judged" },
          judged ? (holds ? "✓" : "✗") : "",
        ),
      ),
    ),
  );
}

/** The state of the reader's kept answer. @param {Place} place */
function answerAt(place) {
  const { request, hand, imported } = progress.at(place);
  return { ...stateAt(place, request), hand: hand ?? null, imported: imported ?? null };
}

/** @param {Place} place @param {boolean} isSolution Whether the lesson's own solution is on show. */
function showWays(place, isSolution) {
  const { solution, why } = place.step;
  const offersMine = Boolean(progress.at(place).met) && experimentKey(answerAt(place)) !== experimentKey(store.state);
  const showSolution = () => {
    progress.note(place, { sawSolution: true });
    store.update(solvedAt(place));
    byId("next").focus();
    byId("solution").scrollIntoView({ block: "nearest" });
  };
  const showMine = () => {
    store.update(answerAt(place));
    byId("next").focus();
  };
  rebuild(byId("solution"), [place.lesson.name, place.number, isSolution, offersMine], () => [
    ...(solution && isSolution ? [make("p", {}, changesInWords(stateAt(place), solvedAt(place))), typeset(why)] : []),
    ...(solution && !isSolution ? [button("Show a solution", showSolution, "small")] : []),
    ...(offersMine ? [button("Show my answer", showMine, "small")] : []),
  ]);
}

/**
 * An answer that met the challenge is replaced only by another that does.
 * @param {Place} place @param {boolean} met
 */
function keepAttempt(place, met) {
  const untouched = experimentKey(store.state) === experimentKey(stateAt(place));
  if (met || !(untouched || progress.at(place).met))
    progress.note(place, {
      request: requestOf(store.state),
      hand: store.state.hand,
      imported: store.state.imported,
      met,
    });
}

/**
 * @param {Place} place
 * @param {boolean} following In a drag the numbers follow the picture, rather than flicker between replies.
 */
export function showChallenge(place, following) {
  const { step } = place;
  const { shown, failure } = fitting;
  const standing = standingOf(shown, store.state, failure);
  const known = standing === "current" || standing === "draft" || (standing === "waiting" && following);
  const source = shown && known ? sourceOf(shown) : null;
  const [conditions, unjudged] = [conditionsOf(step, source), obstacle(standing)];
  const met = !unjudged && conditions.every(({ holds }) => holds);
  const isSolution = Boolean(
    step.solution && progress.at(place).sawSolution && experimentKey(store.state) === experimentKey(solvedAt(place)),
  );
  if (!unjudged && !isSolution) keepAttempt(place, met);
  showConditions(conditions, !unjudged, source !== null);
  showWays(place, isSolution);
  const failing = conditions.filter(({ holds }) => !holds).map(({ label }) => label);
  const verdict = met ? "Challenge met." : `Not met yet. Failing: ${[...new Set(failing)].join("; ")}.`;
  const text = unjudged || verdict;
  if (byId("goal").textContent !== text) byId("goal").textContent = text;
  byId("goal").className = met ? "good" : "";
  fillSlots(byId("lesson-body"), standing === "draft" ? null : source);
}
