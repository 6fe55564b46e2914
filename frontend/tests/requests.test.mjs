import assert from "node:assert/strict";
import { test } from "node:test";
import { curveKey } from "../js/error-curve/points.js";
import { keyOf } from "../js/experiment/request-key.js";
import { callFor, requestOf, stateOf, targetOf, viewOf } from "../js/experiment/requests.js";
import { stateWith } from "./made-up-catalog.mjs";

const points = { x: [2, 4, 3], y: [1, 0, 1] };
const sine = { target: { preset: "sine" }, activation: "relu" };

test("points come before a formula, and a formula before a preset", () => {
  const target = (settings) => targetOf(stateWith(settings));
  assert.deepEqual(target({ dimension: 5 }), { preset: "sine" });
  assert.deepEqual(target({ preset: "bowl", dimension: 5 }), { preset: "bowl", dimension: 5 });
  assert.deepEqual(target({ formula: "x", domain: [[1, 2]] }), { formula: "x", domain: [[1, 2]] });
  assert.deepEqual(target({ formula: "x", points, holdout: 0.2 }), { points, as: "data", holdout: 0.2 });
  assert.deepEqual(target({ points, as: "curve", holdout: 0.2 }), { points, as: "curve" });
});

test("a request holds only what its method uses", () => {
  const request = (method) => requestOf(stateWith({ method, width: 5, epsilon: 0.01, norm: "l2", seed: 3 }));
  assert.deepEqual(request("best"), { ...sine, method: "best", norm: "l2", epsilon: 0.01 });
  assert.deepEqual(request("coin"), { ...sine, method: "coin", seed: 3, width: 5 });
  assert.deepEqual(request("limit"), { ...sine, method: "limit", epsilon: 0.01 });
  assert.deepEqual(request("folds"), { ...sine, method: "folds" });
});

test("a view asks for an illustration only if the page cannot draw it itself", () => {
  const view = (settings) => viewOf(stateWith(settings));
  assert.deepEqual(view({ view: "fit" }), {});
  assert.deepEqual(view({ view: "cells", sweep: 0.25 }), { illustration: "cells", sweep: 0.25 });
  assert.deepEqual(view({ view: "build", beyond: true }), { nodes: true });
});

test("zooming out adds the domain's length on each side", () => {
  assert.deepEqual(viewOf(stateWith({ points, beyond: true })), { window: [0, 6] });
});

test("a slice passes through the same share of every interval", () => {
  const state = stateWith({ preset: "bowl", dimension: 3, axes: [2, 0], slice: 0.75, nodes: true });
  assert.deepEqual(viewOf(state), { axes: [2, 0], through: [0.5, 0.5, 0.5] });
  assert.deepEqual(viewOf({ ...state, dimension: 2 }), {});
});

test("a network built by hand is measured", () => {
  const hand = { activation: "step", w: [1, 2], b: [3, 4], a: [5, 6], c: 7 };
  const layers = [
    { weights: [[1], [2]], biases: [3, 4], activation: "step" },
    { weights: [[5, 6]], biases: [7], activation: "identity" },
  ];
  const expected = ["measure", { target: { preset: "sine" }, network: { layers }, view: {} }];
  assert.deepEqual(callFor(stateWith({ hand, view: "cells" })), expected);
});

test("a lesson's request comes back from the state that it sets", () => {
  const request = {
    target: { formula: "x^2", domain: [[-1, 1]] },
    method: "coin",
    activation: { formula: "atan(x)" },
    seed: 4,
    options: { bias: 0.5 },
    width: 12,
    view: { illustration: "cells", sweep: 0.1, nodes: true, window: [-3, 3] },
  };
  assert.deepEqual(callFor(stateOf(request)), ["approximate", request]);
  assert.equal(stateOf({ target: { preset: "sine" }, method: "dice" }).activation, "step");
});

test("a key is short however many points there are, and changes with them", () => {
  const [first, second] = [0, 1].map((y) => ({ x: Array(10_000).fill(0), y: Array(10_000).fill(y) }));
  assert.ok(keyOf({ points: first }).length < 20);
  assert.equal(keyOf({ points: first }), keyOf({ points: first }));
  assert.notEqual(keyOf({ points: first }), keyOf({ points: second }));
});

test("an error curve depends on neither the size nor, where it averages draws, the seed", () => {
  const same = (method, changes) => curveKey(stateWith({ method })) === curveKey(stateWith({ method, ...changes }));
  assert.ok(same("best", { width: 3, epsilon: 0.1 }));
  assert.ok(same("folds", { options: { creases: 5 } }));
  assert.ok(same("dice", { seed: 1 }));
  assert.ok(!same("coin", { seed: 1 }));
  assert.ok(!same("folds", { options: { paper: "thin" } }));
  assert.ok(!same("best", { norm: "l2" }));
});
