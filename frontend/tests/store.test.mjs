import assert from "node:assert/strict";
import { test } from "node:test";
import { Store } from "../js/state/store.js";

/** A store, and what its listener has heard. */
function watchedStore() {
  const [store, heard] = [new Store(), []];
  store.onChange((kind) => heard.push([kind, store.state.width, store.moving]));
  return { store, heard };
}

test("an update changes only what it names, and leaves the earlier state as it was", () => {
  const store = new Store();
  store.update({ width: 3 });
  const earlier = store.state;
  store.update({ seed: 5 });
  assert.deepEqual([store.state.width, store.state.seed, earlier.seed], [3, 5, 0]);
  assert.equal(new Store().state.width, 8);
});

test("a listener sees the new state and the kind of change", () => {
  const { store, heard } = watchedStore();
  store.update({ width: 3 });
  store.update({ width: 4 }, "quiet");
  assert.deepEqual(heard, [
    ["step", 3, false],
    ["quiet", 4, false],
  ]);
});

test("a movement becomes one step once it pauses", (t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const { store, heard } = watchedStore();
  for (const width of [9, 10, 11]) {
    store.update({ width }, "moving");
    t.mock.timers.tick(500);
  }
  t.mock.timers.tick(60_000);
  assert.deepEqual(heard, [
    ["moving", 9, true],
    ["moving", 10, true],
    ["moving", 11, true],
    ["step", 11, false],
  ]);
});

test("a movement that is ended by hand makes no second step", (t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const { store, heard } = watchedStore();
  store.update({ width: 9 }, "moving");
  store.settle();
  t.mock.timers.tick(60_000);
  assert.deepEqual(
    heard.map(([kind]) => kind),
    ["moving", "step"],
  );
});

test("the step of training stays until the run changes", () => {
  const store = new Store();
  store.update({ method: "train", options: { steps: 50 }, trainingStep: 20 });
  store.update({ view: "build", band: true, width: 8, options: { steps: 50 } });
  assert.equal(store.state.trainingStep, 20);
  store.update({ seed: 1 });
  assert.equal(store.state.trainingStep, null);
});

test("a listener that throws is reported, and the later ones still hear", (t) => {
  const [store, heard] = [new Store(), []];
  globalThis.reportError = ({ message }) => heard.push(message);
  t.after(() => delete globalThis.reportError);
  store.onChange(() => assert.fail("broken"));
  store.onChange(() => heard.push(store.state.width));
  store.update({ width: 3 });
  assert.deepEqual(heard, ["broken", 3]);
});
