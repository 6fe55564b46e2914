/** The lesson's card. Each step sets the playground, and its text takes its numbers from the reply to that setting. */

/** @import {Lesson, Reply, Step} from "../api/types.js" */
/** @import {State} from "../state/settings.js" */
import { call } from "../api/client.js";
import { Latest } from "../api/latest.js";
import { fitting } from "../experiment/fitting.js";
import { keyOf } from "../experiment/request-key.js";
import { callFor, requestOf } from "../experiment/requests.js";
import { button, byId, make, rebuild } from "../page/dom.js";
import { report } from "../page/messages.js";
import { store } from "../state/store.js";
import { leaveLessons, lessonOf, lessons, stateForStep, turnPage } from "./library.js";
import { holds, writtenAt } from "./paths.js";

/** The choice that the reader made at each question, by `stepKey`. @type {Map<string, number>} */
const predictions = new Map();
const numberRequests = new Latest((error) => report("lesson", error.message), 0);

/** @param {Lesson} lesson @param {number} step */
const stepKey = (lesson, step) => `${lesson.name} ${step}`;

/** @param {Reply} reply */
function fillNumbers(reply) {
  for (const slot of byId("step-text").querySelectorAll("[data-path]"))
    slot.textContent = writtenAt(reply, slot.getAttribute("data-path") ?? "");
}

/** The answers to a question, or the way to a challenge's solution. @param {Lesson} lesson @param {number} number */
function stepButtons(lesson, number) {
  const { solution, choices } = lesson.steps[number - 1];
  if (solution) return [button("Show a solution", () => store.update(stateForStep(lesson, number, solution)), "small")];
  return choices.map((choice, index) =>
    button(choice, () => {
      predictions.set(stepKey(lesson, number), index);
      turnPage(1);
      byId("next").focus();
    }),
  );
}

/** Say whether the reader's answer in the step before was right. @param {Lesson} lesson @param {number} number */
function showFeedback(lesson, number) {
  const [question, predicted] = [lesson.steps[number - 2], predictions.get(stepKey(lesson, number - 1))];
  const right = predicted === question?.answer;
  byId("feedback").textContent =
    predicted === undefined
      ? ""
      : `${right ? "Right" : "Not quite. The answer"}: ${question.choices[question.answer ?? 0]}.`;
  byId("feedback").className = right ? "good" : "";
}

/** @param {Lesson} lesson @param {Step} step @param {State} own The state that the step sets. */
function showStep(lesson, step, own) {
  byId("lesson-title").textContent =
    `${lessons.indexOf(lesson) + 1}. ${lesson.title} · ${own.step}/${lesson.steps.length}`;
  byId("step-title").textContent = step.title;
  rebuild(byId("choices"), [lesson.name, own.step], () => {
    // Lessons are our own text, typeset by the server.
    byId("step-text").innerHTML = step.html;
    byId("lesson-body").scrollTop = 0;
    return stepButtons(lesson, own.step);
  });
  showFeedback(lesson, own.step);
  const [route, body] = callFor(own);
  numberRequests.run(stepKey(lesson, own.step), async (signal) => fillNumbers(await call(route, body, signal)));
}

/** @param {Step} step @param {boolean} changed Whether the reader has changed the step's experiment. */
function showGoal({ goal }, changed) {
  const { shown } = fitting;
  const met =
    goal.length > 0 &&
    shown !== null &&
    goal.every((condition) => holds({ ...shown.reply, request: requestOf(shown.asked) }, condition));
  const note = changed ? "You have changed the experiment. The text still describes this step's own." : "";
  const text = goal.length ? (met ? "Challenge met." : "Not met yet.") : note;
  if (byId("goal").textContent !== text)
    Object.assign(byId("goal"), { textContent: text, className: met ? "good" : "" });
}

function render() {
  const { state } = store;
  const lesson = lessonOf(state);
  const step = lesson?.steps[state.step - 1];
  byId("lesson").hidden = !step;
  document.body.classList.toggle("in-lesson", Boolean(step));
  document.body.classList.toggle("lesson-with-curve", Boolean(step?.curve));
  byId("playground").ariaCurrent = String(!step);
  byId("open-lessons").ariaCurrent = String(Boolean(step));
  if (!lesson || !step) return;
  const own = stateForStep(lesson, state.step);
  showStep(lesson, step, own);
  const changed = keyOf([requestOf(own), own.hand]) !== keyOf([requestOf(state), state.hand]);
  byId("restore").hidden = !changed && own.view === state.view;
  byId("previous", HTMLButtonElement).disabled = lesson === lessons[0] && state.step === 1;
  byId("next").textContent =
    state.step < lesson.steps.length ? "Next" : lesson === lessons.at(-1) ? "Finish" : "Next lesson";
  showGoal(step, changed);
}

export function startLessons() {
  const dialog = byId("lessons-dialog", HTMLDialogElement);
  for (const [index, lesson] of lessons.entries()) {
    const onclick = () => {
      dialog.close();
      store.update(stateForStep(lesson, 1));
      byId("next").focus();
    };
    const label = [
      make("strong", {}, `${index + 1}. ${lesson.title}`),
      make("span", { className: "hint" }, lesson.summary),
    ];
    byId("lesson-list").append(make("li", {}, make("button", { type: "button", onclick }, ...label)));
  }
  byId("open-lessons").onclick = () => dialog.showModal();
  byId("playground").onclick = leaveLessons;
  byId("previous").onclick = () => turnPage(-1);
  byId("next").onclick = () => turnPage(1);
  byId("restore").onclick = () => {
    const lesson = lessonOf(store.state);
    if (lesson) store.update(stateForStep(lesson, store.state.step));
    byId("next").focus();
  };
  store.onChange(render);
  fitting.onReply(render);
}
