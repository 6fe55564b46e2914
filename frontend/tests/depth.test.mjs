import assert from "node:assert/strict";
import { test } from "node:test";
import { catalog, widthLimits } from "../js/experiment/catalog.js";
import { reconciled } from "../js/experiment/choices.js";
import { depthObjection } from "../js/experiment/depth.js";
import { linearRegions } from "../js/stage/field/regions.js";
import { stateWith } from "./made-up-catalog.mjs";

const entry = (depth, refusals) => ({
  depth,
  most_width: 30,
  widths: { least: depth, opening: 1 },
  refused_activations: {},
  refused_targets: {},
  ...refusals,
});
const layered = (name, depths) => ({
  ...catalog.methods[0],
  name,
  options: { depth: { default: 1, minimum: 1, maximum: depths.length + 1 } },
  depths,
});
catalog.methods.push(
  layered("pair", [entry(2, { refused_activations: { step: "No steps." }, refused_targets: { data: "No data." } })]),
  layered("tower", [entry(2), entry(3)]),
);

test("the depth gives way to an activation or a target that cannot take it", () => {
  const deep = stateWith({ method: "pair", options: { depth: 2 } });
  assert.deepEqual(reconciled(deep, { preset: "sine" }).options, { depth: 2 });
  for (const changes of [{ activation: "step" }, { samples: 50 }]) {
    assert.ok(depthObjection({ ...deep, ...changes }));
    const shallow = reconciled(deep, changes);
    assert.deepEqual(shallow.options, {});
    assert.deepEqual(reconciled(shallow, { activation: "relu", samples: null }), deep);
  }
});

test("the width gives way to the depth, and another method keeps as much of the depth as it can", () => {
  const deep = reconciled(stateWith({ method: "tower", width: 90 }), { options: { depth: 3 } });
  assert.deepEqual([deep.width, widthLimits(deep)], [30, [3, 30]]);
  assert.deepEqual(reconciled(deep, { method: "pair" }).options, { depth: 2 });
  assert.deepEqual(reconciled(deep, { method: "coin" }).options, {});
  assert.deepEqual([{ method: "pair" }, { method: "coin" }, { method: "tower" }].reduce(reconciled, deep), deep);
  assert.equal(reconciled(deep, { options: {} }).width, 90);
});

test("a folded square's regions are counted while they are few enough to draw", () => {
  const relus = (weights) => ({ weights, biases: [0, -0.5, -1, 0, -0.5, -1], activation: "relu" });
  const twice = (one, other) => [one, one, one, other, other, other];
  const later = relus(twice([2, -4, 2, 0, 0, 0], [0, 0, 0, 2, -4, 2]));
  const output = { weights: [[2, -4, 2, 2, -4, 2]], biases: [0], activation: "identity" };
  const axes = [
    [1, 0, 0],
    [0, 1, 0],
  ];
  const regions = (depth) =>
    linearRegions([relus(twice([1, 0], [0, 1])), ...Array(depth - 1).fill(later), output], axes);
  assert.equal(regions(3).count, 4 ** 3);
  assert.equal(regions(8), null);
});
