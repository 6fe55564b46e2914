import assert from "node:assert/strict";
import { test } from "node:test";
import { widthLimits } from "../js/experiment/catalog.js";
import { reconciled } from "../js/experiment/choices.js";
import { stateWith } from "./made-up-catalog.mjs";

test("a new method drops the last one's options, view and epsilon, and takes an activation that it accepts", () => {
  const before = stateWith({ options: { weights: "free" }, view: "cells", epsilon: 0.3, width: 80 });
  assert.deepEqual(
    reconciled(before, { method: "dice" }),
    stateWith({ method: "dice", activation: "step", width: 50 }),
  );
  assert.equal(reconciled(before, { method: "limit" }).epsilon, 0.1);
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

test("a new choice ends building by hand, and a new dimension resets the slice", () => {
  const before = stateWith({ preset: "bowl", dimension: 5, axes: [4, 3], hand: {}, challenge: true });
  assert.deepEqual(reconciled(before, { dimension: 3 }), stateWith({ preset: "bowl", dimension: 3 }));
});

test("a slice keeps its place until there is another target", () => {
  const opened = stateWith({ formula: "x1*x2*x3", slice: 0.5 });
  const filledIn = reconciled(opened, { domain: Array(3).fill([0, 1]) });
  assert.equal(filledIn.slice, 0.5);
  assert.equal(reconciled(filledIn, { formula: "x1+x2*x3" }).slice, null);
});
