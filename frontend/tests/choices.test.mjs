import assert from "node:assert/strict";
import { test } from "node:test";
import { widthLimits } from "../js/experiment/catalog.js";
import { reconciled } from "../js/experiment/choices.js";
import { forgetting, notesOn } from "../js/experiment/set-aside.js";
import { fromLink, linkFor } from "../js/state/links.js";
import { Store } from "../js/state/store.js";
import { stateWith } from "./made-up-catalog.mjs";

const [LINE, SQUARE] = [1, 2].map((count) => Array(count).fill([0, 1]));
const HAND = { activation: "relu", w: [1], b: [0], a: [2], c: 0 };
const after = (state, ...steps) => steps.reduce(reconciled, state);
const said = (state) => notesOn(state).map(([, note]) => note);

test("a new method leaves the last one's options and tab with it, and takes an activation that it accepts", () => {
  const before = stateWith({ options: { bend: "up" }, view: "cells", epsilon: 0.3, width: 80 });
  const next = reconciled(before, { method: "dice" });
  assert.deepEqual({ ...next, kept: {} }, stateWith({ method: "dice", activation: "step", width: 50, epsilon: 0.3 }));
  assert.deepEqual(reconciled(next, { method: "best" }), before);
  assert.equal(reconciled(stateWith({}), { method: "limit" }).epsilon, 0.1);
});

test("a target that the method refuses brings back the default method", () => {
  const methodFor = (changes) => reconciled(stateWith({ method: "dice", activation: "step" }), changes).method;
  assert.equal(methodFor({ preset: "bowl", dimension: 2 }), "dice");
  assert.equal(methodFor({ preset: "bowl", dimension: 3 }), "best");
  assert.equal(methodFor({ points: { x: [0, 1], y: [0, 1] } }), "best");
});

test("the least width follows the dimension, and the last one listed holds beyond", () => {
  const least = (dimension) => widthLimits(stateWith({ method: "tiles", preset: "bowl", dimension }))[0];
  assert.deepEqual([1, 2, 3, 40].map(least), [3, 6, 9, 9]);
});

test("a method opens at its opening width, and can then be made narrower", () => {
  const opened = reconciled(stateWith({}), { method: "tiles" });
  assert.equal(opened.width, 30);
  assert.equal(reconciled(opened, { width: 1 }).width, 3);
});

const SETTINGS = { formula: "x", domain: LINE, width: 80, norm: "relative", epsilon: 0.01, options: { bend: "up" } };
const DETOURS = [
  { method: "dice" },
  { method: "coin" },
  { method: "tiles" },
  { method: "limit" },
  { method: "folds" },
  { activation: "step" },
  { activation: "typed" },
  { domain: SQUARE },
  { domain: Array(3).fill([0, 1]) },
  { samples: 50 },
  { points: { x: [0, 1], y: [0, 1] } },
];

test("after any three detours, each by way of a link, undoing them brings every choice back", () => {
  const starts = [
    stateWith(SETTINGS),
    stateWith({ ...SETTINGS, method: "dice", activation: "step", width: 7, epsilon: null, options: {}, view: "pips" }),
  ];
  for (const start of starts)
    for (const steps of DETOURS.flatMap((a) => DETOURS.flatMap((b) => DETOURS.map((c) => [a, b, c])))) {
      const away = steps.reduce((state, step) => fromLink(linkFor(reconciled(state, step))), start);
      const undoing = steps.map((step) => Object.fromEntries(Object.keys(step).map((name) => [name, start[name]])));
      const back = after(away, ...undoing);
      assert.deepEqual(back, start, JSON.stringify(steps));
    }
});

test("a new choice replaces the one that was set aside, from whichever control it comes", () => {
  const store = new Store();
  store.update(after(stateWith({ width: 80 }), { method: "dice" }));
  store.update({ width: 20 });
  assert.equal(reconciled(store.state, { method: "best" }).width, 20);
});

test("an ε that is asked of data waits only for a method that takes it", () => {
  const asked = after(stateWith({ epsilon: 1e-6 }), { samples: 50 }, { epsilon: 0.2 });
  assert.equal(after(asked, { method: "coin" }, { method: "best" }).epsilon, 0.2);
});

test("each choice that is set aside is named, with its reason", () => {
  const start = stateWith(SETTINGS);
  assert.deepEqual(said(start), []);
  assert.deepEqual(said(after(start, { domain: SQUARE })), [
    "The shape (up) is set aside: it works in 1 variable.",
    "Relative error is set aside: it needs one variable.",
  ]);
  const dice = after(stateWith({ activation: "step", width: 80 }), { method: "dice" });
  assert.deepEqual(said(dice), ["Width 80 is set aside: dice takes at most 50 nodes here."]);
  assert.equal(said(after(dice, { samples: 9, norm: "l2" }))[0], "dice is set aside: functions only.");
});

test("forgetting gives up what the notes name, and nothing else", () => {
  const away = after(stateWith({ ...SETTINGS, options: { bend: "up", pace: "slow" } }), { method: "coin" });
  const forgotten = { ...away, ...forgetting(away) };
  assert.deepEqual([said(away).length, said(forgotten)], [3, []]);
  const back = reconciled(forgotten, { method: "best" });
  assert.deepEqual([back.options, back.epsilon, back.norm], [{ pace: "slow" }, null, "sup"]);
});

test("weights set by hand outlast the norm, the activation and the target, but not a choice of method", () => {
  const built = stateWith({ formula: "x", domain: LINE, hand: HAND, challenge: true, view: "build" });
  assert.deepEqual(after(built, { norm: "l2" }, { domain: [[2, 3]] }, { formula: "x^2" }).hand, HAND);
  assert.deepEqual(after(built, { activation: "typed" }).hand, { ...HAND, activation: { formula: "x^10" } });
  const inTwo = after(built, { domain: SQUARE });
  assert.deepEqual([inTwo.hand, inTwo.challenge], [null, false]);
  assert.deepEqual(after(inTwo, { domain: LINE }), built);
  assert.equal(after(inTwo, { method: "coin" }, { domain: LINE }).hand, null);
});

test("a slice's variables wait until the target has them again", () => {
  const before = stateWith({ preset: "bowl", dimension: 5, axes: [4, 3] });
  assert.deepEqual(after(before, { dimension: 3 }).axes, [0, 1]);
  assert.deepEqual(after(before, { dimension: 3 }, { dimension: 5 }), before);
});

test("a slice keeps its place until there is another target", () => {
  const opened = stateWith({ formula: "x1*x2*x3", slice: 0.5 });
  const filledIn = reconciled(opened, { domain: Array(3).fill([0, 1]) });
  assert.equal(filledIn.slice, 0.5);
  assert.equal(reconciled(filledIn, { formula: "x1+x2*x3" }).slice, null);
});
