import assert from "node:assert/strict";
import { test } from "node:test";
import { contentsOf } from "../js/diagram/contents.js";
import { placesFor } from "../js/diagram/places.js";

const SHAPES = [
  [1, 1, 1],
  [1, 5000, 1],
  [100, 64, 64, 1],
  [2, 8, 8, 8, 8, 1],
  [2, ...Array(63).fill(4), 1],
];

test("the nodes stay inside the diagram and apart, however the layers are shaped", () => {
  for (const counts of SHAPES)
    for (const [width, height] of [
      [590, 148],
      [255, 148],
    ]) {
      const { rows } = placesFor(counts, [width, height], 27);
      const nodes = rows.flatMap(({ centres, side }) => centres.map((at) => [...at, side / 2 - 1e-9]));
      for (const [index, [x, y, r]] of nodes.entries()) {
        assert.ok(x >= r && x <= width - r && y >= r && y <= height - r);
        assert.ok(nodes.slice(0, index).every(([u, v, s]) => Math.max(Math.abs(x - u), Math.abs(y - v)) >= r + s));
      }
      // A layer that is drawn in part has a place for the note that says so.
      for (const [row, { room, centres }] of rows.entries())
        if (room) assert.equal(centres.length, room + Number(room < counts[row]));
    }
});

test("any layer of a deep network can be brought into the diagram", () => {
  const counts = SHAPES.at(-1);
  for (let layer = 1; layer <= 63; layer++) assert.ok(placesFor(counts, [255, 148], 27, layer).rows[layer].room);
});

const sceneWith = (layers) => ({ layers, variables: ["x"], domain: [[0, 1]], axes: [0], through: [0] });

test("a narrow bump is not missed, in its picture or in its rank", async () => {
  const hidden = { weights: [[1], [1e6], [1]], biases: [0, -314_159, 0], activation: "gaussian" };
  const scene = sceneWith([hidden, { weights: [[1, 1, 1]], biases: [0], activation: "identity" }]);
  const { nodes, values } = await contentsOf(scene, [1, 1, 1], null, null);
  assert.deepEqual(nodes[1], [1]);
  assert.ok(Math.max(...values[0][0]) > 0.999);
});

test("a fine sawtooth does not look flat", async () => {
  const fold = (weights) => ({ weights: [weights, weights], biases: [0, -0.5], activation: "relu" });
  const output = { weights: [[2, -4]], biases: [0], activation: "identity" };
  const layers = [fold([1]), ...Array(11).fill(fold([2, -4])), output];
  const { values } = await contentsOf(sceneWith(layers), Array(14).fill(2), null, null);
  assert.ok(Math.max(...values.at(-1)[0]) > 0.9);
});

test("the nodes that are drawn are those that feed each other", async () => {
  const relus = (weights) => ({ weights, biases: [0, 0], activation: "relu" });
  // biome-ignore format: a matrix
  const layers = [relus([[9], [1]]), relus([[1, 0], [0, 1]]), { weights: [[0.01, 1]], biases: [0], activation: "identity" }];
  assert.deepEqual((await contentsOf(sceneWith(layers), [1, 1, 1, 1], null, null)).nodes, [[0], [1], [1], [0]]);
});
