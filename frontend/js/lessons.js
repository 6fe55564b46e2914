/** Playing a lesson. Each step sets the playground, and takes its numbers from the reply to that setting. */

/** @import {State} from "./properties.js" */
/** @import {Condition, Lesson, Reply, Request, Step} from "./types.js" */
import { call, Latest } from "./api.js";
import { button, byId, make, rebuild } from "./dom.js";
import { onReply, shown } from "./experiment.js";
import { report } from "./messages.js";
import { about, atLeast, atMost } from "./numbers.js";
import { callFor, keyOf, requestOf, stateOf } from "./requests.js";
import { onChange, state, update } from "./state.js";

/** @type {Lesson[]} */
let lessons = [];
/** What the reader predicted, for each lesson. @type {Map<string, number>} */
const predictions = new Map();
const numbers = new Latest((error) => report("lesson", error.message), 0);

const currentLesson = () => lessons.find(({ name }) => name === state.lesson);

/** @param {Lesson} lesson @param {number} step Counted from 1. @param {Request} [request] @returns {State} */
function stateFor(lesson, step, request = lesson.steps[step - 1].request) {
  return { ...stateOf(request), ...lesson.steps[step - 1].page, lesson: lesson.name, step };
}

/** The next or the previous step, running on from one lesson into another. @param {1 | -1} direction */
export function turnPage(direction) {
  const pages = lessons.flatMap((lesson) => lesson.steps.map((_, index) => ({ lesson, step: index + 1 })));
  const page =
    pages[pages.findIndex(({ lesson, step }) => lesson.name === state.lesson && step === state.step) + direction];
  if (page) update(stateFor(page.lesson, page.step));
  else if (direction > 0) update({ lesson: "", step: 1 });
}

/** @param {unknown} source @param {string} path */
const at = (source, path) =>
  path.split(".").reduce((value, name) => (value instanceof Object ? Reflect.get(value, name) : undefined), source);

/** @param {unknown} source @param {Condition} condition */
function holds(source, [path, relation, wanted]) {
  const value = at(source, path);
  if (relation === "=") return value === wanted;
  return typeof value === "number" && (relation === "<" ? value < Number(wanted) : value > Number(wanted));
}

/** @param {Reply} reply */
function fillNumbers(reply) {
  for (const slot of byId("step-text").querySelectorAll("[data-path]")) {
    const path = slot.getAttribute("data-path") ?? "";
    const value = Number(at(reply, path));
    const written = /floor/.test(path) ? atLeast : /proven|guarantee/.test(path) ? atMost : about;
    slot.textContent = Number.isInteger(value) ? about(value, 12) : written(value);
  }
}

/** @param {Lesson} lesson @param {Step} step @param {State} own */
function showStep(lesson, step, own) {
  byId("lesson-title").textContent =
    `${lessons.indexOf(lesson) + 1}. ${lesson.title} · ${state.step}/${lesson.steps.length}`;
  byId("step-title").textContent = step.title;
  rebuild(byId("choices"), [lesson.name, state.step], () => {
    // Lessons are our own text, typeset by the server.
    byId("step-text").innerHTML = step.html;
    byId("lesson-body").scrollTop = 0;
    const { solution } = step;
    if (solution) return [button("Show a solution", () => update(stateFor(lesson, own.step, solution)), "small")];
    return step.choices.map((choice, index) =>
      button(choice, () => {
        predictions.set(`${lesson.name} ${own.step}`, index);
        turnPage(1);
        byId("next").focus();
      }),
    );
  });
  const [question, predicted] = [lesson.steps[state.step - 2], predictions.get(`${lesson.name} ${state.step - 1}`)];
  const right = predicted === question?.answer;
  byId("feedback").textContent =
    predicted === undefined
      ? ""
      : `${right ? "Right" : "Not quite. The answer"}: ${question.choices[question.answer ?? 0]}.`;
  byId("feedback").className = right ? "good" : "";
  const [route, body] = callFor(own);
  numbers.run(`${lesson.name} ${state.step}`, async (signal) => fillNumbers(await call(route, body, signal)));
}

function render() {
  const lesson = currentLesson();
  const step = lesson?.steps[state.step - 1];
  byId("lesson").hidden = !step;
  document.body.classList.toggle("in-lesson", Boolean(step));
  document.body.classList.toggle("lesson-with-curve", Boolean(step?.curve));
  byId("playground").ariaCurrent = String(!step);
  byId("open-lessons").ariaCurrent = String(Boolean(step));
  if (!lesson || !step) return;
  const own = stateFor(lesson, state.step);
  showStep(lesson, step, own);
  const changed = keyOf([requestOf(own), own.hand]) !== keyOf([requestOf(state), state.hand]);
  byId("restore").hidden = !changed && own.view === state.view;
  byId("previous", HTMLButtonElement).disabled = lesson === lessons[0] && state.step === 1;
  byId("next").textContent =
    state.step < lesson.steps.length ? "Next" : lesson === lessons.at(-1) ? "Finish" : "Next lesson";
  const met =
    step.goal.length > 0 &&
    shown !== null &&
    step.goal.every((condition) => holds({ ...shown?.reply, request: requestOf(shown?.state ?? own) }, condition));
  const note = changed ? "You have changed the experiment. The text still describes this step's own." : "";
  const text = step.goal.length ? (met ? "Challenge met." : "Not met yet.") : note;
  if (byId("goal").textContent !== text)
    Object.assign(byId("goal"), { textContent: text, className: met ? "good" : "" });
}

export async function loadLessons() {
  lessons = /** @type {{lessons: Lesson[]}} */ (await call("lessons")).lessons;
}

/** A link that names only a lesson and a step stands for that step's own setting. It throws if there is none. @param {State} of @param {boolean} bare */
export function withLesson(of, bare) {
  if (!of.lesson) return of;
  const lesson = lessons.find(({ name }) => name === of.lesson);
  if (!lesson?.steps[of.step - 1]) throw new Error("there is no such step in the lessons");
  return bare ? stateFor(lesson, of.step) : of;
}

export function startLessons() {
  const dialog = byId("lessons-dialog", HTMLDialogElement);
  for (const [index, lesson] of lessons.entries()) {
    const onclick = () => {
      dialog.close();
      update(stateFor(lesson, 1));
      byId("next").focus();
    };
    const label = [
      make("strong", {}, `${index + 1}. ${lesson.title}`),
      make("span", { className: "hint" }, lesson.summary),
    ];
    byId("lesson-list").append(make("li", {}, make("button", { type: "button", onclick }, ...label)));
  }
  byId("open-lessons").onclick = () => dialog.showModal();
  byId("playground").onclick = () => update({ lesson: "", step: 1 });
  byId("previous").onclick = () => turnPage(-1);
  byId("next").onclick = () => turnPage(1);
  byId("restore").onclick = () => {
    const lesson = currentLesson();
    if (lesson) update(stateFor(lesson, state.step));
    byId("next").focus();
  };
  onChange(render);
  onReply(render);
}
