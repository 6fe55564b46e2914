import assert from "node:assert/strict";
import { test } from "node:test";
import { holds, NO_VALUE, written, writtenSides } from "../js/lessons/paths.js";
import { handIn, progress } from "../js/lessons/progress.js";
import { fromLink, linkFor } from "../js/state/links.js";
import { DEFAULTS } from "../js/state/settings.js";

const reply = { errors: { sup: 0.099996 }, floor: null, guarantee: { value: 0.2 }, target: { domain: [[0, 1]] } };

test("a condition compares numbers, lists and other paths, and never holds of a missing value", () => {
  assert.ok(holds(reply, ["errors.sup", "<=", "@guarantee.value"]));
  assert.ok(!holds(reply, ["errors.sup", ">=", "@guarantee.value"]));
  assert.ok(holds(reply, ["target.domain", "=", [[0, 1]]]));
  assert.ok(holds(reply, ["target.domain.0.1", "!=", 2]));
  for (const relation of ["<", ">=", "=", "!="]) assert.ok(!holds(reply, ["floor.value", relation, 1]));
});

test("a graded number has enough digits to differ from its bound, and a missing one is not infinite", () => {
  assert.deepEqual(writtenSides(reply, ["errors.sup", "<", 0.1]), ["0.099996", "0.1"]);
  assert.deepEqual([written(null, "floor.value"), written(0.1239, "floor.value")], [NO_VALUE, "0.123"]);
});

test("a link names its step by id or by number", () => {
  for (const step of ["überlappung", "2-variables", 3])
    assert.equal(fromLink(linkFor({ ...DEFAULTS, lesson: "bumps", step })).step, step);
});

test("without storage, progress lasts for the visit, and follows a choice that has moved", () => {
  Object.defineProperty(globalThis, "localStorage", { get: () => assert.fail("Storage is forbidden.") });
  const step = { id: "predict", choices: ["Two", "Three"], goal: [] };
  const lesson = { name: "corners", steps: [step] };
  progress.note({ lesson, step }, { choice: "Three" });
  step.choices.reverse();
  assert.deepEqual(handIn([lesson]).lessons, { corners: { predict: { choice: 0 } } });
  assert.ok(progress.atRisk);
});
