import assert from "node:assert/strict";
import { test } from "node:test";
import { namesOf } from "../js/error-curve/pins.js";
import { ticksName } from "../js/stage/fit/traces.js";
import { captionFor, constantError } from "../js/stage/training/words.js";
import { stateWith } from "./made-up-catalog.mjs";

const surface = (fields) => ({
  target: { kind: "field" },
  network: { width: 8 },
  errors: { sup: 0.12345, l2: 0.05, l1: 0.04 },
  details: { rounding_level: 1e-15, standard_deviation: 0.5 },
  proven_sup: null,
  floor: null,
  warnings: [],
  ...fields,
});

test("typed activations that start alike get names that show where they differ", () => {
  const typed = ["x/(1+exp(-1.702x))+0.1x", "x/(1+exp(-1.702x))+0.2x", "x/(1+exp(-1.702x))", "x^3"];
  const names = namesOf(typed.map((formula) => stateWith({ activation: "typed", typed: formula })));
  assert.equal(new Set(names).size, 4);
  assert.match(names[0], /0\.1x$/);
  assert.match(names[1], /0\.2x$/);
  assert.equal(names[3], "x^3");
});

test("the best constant's error is the standard deviation, however the plot's points are spread", () => {
  const x = Array.from({ length: 401 }, (_, i) => (i / 400) ** 2);
  assert.ok(
    Math.abs(constantError({ details: {}, target: { kind: "curve" }, plot: { x, target: x } }) - Math.sqrt(1 / 12)) <
      1e-4,
  );
  for (const places of [[0, 1, 9], [0, 1, 9].map((each) => [each, each])]) {
    const plot = { x: places, target: [1, 3, 100], held_out: [false, false, true] };
    assert.equal(constantError({ details: {}, target: { kind: "data" }, plot }), 1);
  }
});

test("training is a multiple of the best network found only while it is worse", () => {
  const caption = (l2, kind) =>
    captionFor({ step: 5, errors: { l2 }, network: { layers: [{}, {}] } }, surface({ target: { kind } }));
  assert.match(caption(0.1, "data"), /is 2 times the error of the best network found at this width \(0.05\)/);
  assert.match(caption(0.0501, "data"), /is about the error of the method Best/);
  assert.match(caption(0.021, "data"), /is below the error of the method Best.*between them/);
  assert.match(caption(0.021, "field"), /is below the error of the method Best.*search can miss/);
});

test("the row of ticks is named for what it holds", () => {
  const name = (activation, count) => ticksName({ layers: Array(count).fill({ activation }) });
  assert.deepEqual([name("relu", 2), name("relu", 3), name("exp", 2)], ["nodes", "layer 1", ""]);
});
