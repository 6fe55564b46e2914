/** The lessons, and the state that each of their steps sets. */

/** @import {Lesson, Request} from "../api/types.js" */
/** @import {State} from "../state/settings.js" */
import { call } from "../api/client.js";
import { stateOf } from "../experiment/requests.js";
import { store } from "../state/store.js";

/** It is filled once, before any other part of the page starts. @type {Lesson[]} */
export const lessons = [];

export async function loadLessons() {
  lessons.push(...(await call("lessons")).lessons);
}

/** @param {State} state */
export const lessonOf = (state) => lessons.find(({ name }) => name === state.lesson);

/** @param {Lesson} lesson @param {number} step Counted from 1. @param {Request} [request] @returns {State} */
export function stateForStep(lesson, step, request = lesson.steps[step - 1].request) {
  return { ...stateOf(request), ...lesson.steps[step - 1].page, lesson: lesson.name, step };
}

/** The next or the previous step, running on from one lesson into another. @param {1 | -1} direction */
export function turnPage(direction) {
  const { state } = store;
  const pages = lessons.flatMap((lesson) => lesson.steps.map((_, index) => ({ lesson, step: index + 1 })));
  const page =
    pages[pages.findIndex(({ lesson, step }) => lesson.name === state.lesson && step === state.step) + direction];
  if (page) store.update(stateForStep(page.lesson, page.step));
  else if (direction > 0) leaveLessons();
}

export const leaveLessons = () => store.update({ lesson: "", step: 1 });

/**
 * Check the lesson and the step of a state that is being opened. It throws if there is no such step.
 * @param {State} state @param {boolean} bare Whether it names only a step, and so stands for that step's own state.
 */
export function withLesson(state, bare) {
  if (!state.lesson) return state;
  const lesson = lessonOf(state);
  if (!lesson?.steps[state.step - 1]) throw new Error("there is no such step in the lessons");
  return bare ? stateForStep(lesson, state.step) : state;
}
