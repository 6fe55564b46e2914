import assert from "node:assert/strict";
import { test } from "node:test";
import { fixesIn, Intervals } from "../js/controls/target/intervals.js";

const [X, Y, FIXED] = [
  [-1, 1],
  [5, 9],
  [2, 2],
];

/** The domain after each formula's variables in turn, starting from this domain. */
function afterEditing(domain, first, ...edits) {
  const intervals = new Intervals();
  intervals.remember(first, domain);
  let [before, setAside] = [first, {}];
  for (const used of edits) {
    ({ domain, setAside } = intervals.domainFor(used, { ...setAside, ...fixesIn(before, domain) }));
    before = used;
    intervals.remember(used, domain);
  }
  return domain;
}

test("a variable's interval comes back with it", () => {
  assert.deepEqual(afterEditing([X, Y], ["x", "y"], ["x"], ["x", "y"]), [X, Y]);
  assert.deepEqual(afterEditing([X, Y], ["x", "y"], ["y"]), [Y]);
  assert.deepEqual(afterEditing([X, Y], ["x", "y"], ["y"], ["x1", "x2", "x3"]), [X, Y, X]);
});

test("a variable that the formula did not use stays", () => {
  assert.deepEqual(afterEditing([X, Y], ["x"], ["x"]), [X, Y]);
});

test("a fix belongs to its variable's name, and never leaves the target without a free variable", () => {
  const XY = ["x", "y"];
  assert.deepEqual(afterEditing([FIXED, Y], XY, ["x1", "x2", "x3"]), [Y, Y, Y]);
  assert.deepEqual(afterEditing([X, FIXED], XY, ["y"]), [X]);
  assert.deepEqual(afterEditing([X, FIXED], XY, ["y"], ["x1", "x2"], ["x"], XY), [X, FIXED]);
});
