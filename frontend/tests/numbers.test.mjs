import assert from "node:assert/strict";
import { test } from "node:test";
import { about, atLeast, atMost, counted, withPowersOfTen } from "../js/numbers/format.js";
import { typedNumber } from "../js/numbers/parse.js";
import { extent, padded, paddedToHold } from "../js/numbers/ranges.js";

for (const [value, down, nearest, up] of [
  [0, "0", "0", "0"],
  [0.12345, "0.123", "0.123", "0.124"],
  [-0.12345, "−0.124", "−0.123", "−0.123"],
  [0.1 + 0.2, "0.3", "0.3", "0.3"],
  [1.1 * 1.1, "1.21", "1.21", "1.21"],
  [12_367, "12,300", "12,400", "12,400"],
  [999_999, "999,000", "1×10⁶", "1×10⁶"],
  [0.000_099_99, "9.99×10⁻⁵", "0.0001", "0.0001"],
  [-2.5e-120, "−2.5×10⁻¹²⁰", "−2.5×10⁻¹²⁰", "−2.5×10⁻¹²⁰"],
  [Number.POSITIVE_INFINITY, "∞", "∞", "∞"],
]) {
  test(`${value} is written as ${down}, ${nearest} and ${up}`, () => {
    assert.deepEqual([atLeast(value), about(value), atMost(value)], [down, nearest, up]);
  });
}

test("a bound and a floor stay true as written, and within 1%", () => {
  // NFKC turns superscripts into plain digits and a minus sign.
  const read = (text) => Number(text.replace("×10", "e").normalize("NFKC").replaceAll("−", "-").replaceAll(",", ""));
  for (let i = 1; i <= 1000; i++) {
    const value = Math.sin(i) * 10 ** ((i % 61) - 30);
    const [low, high] = [read(atLeast(value)), read(atMost(value))];
    assert.ok(low <= value && value <= high && high - low <= 0.01 * Math.abs(value), `${low} ${value} ${high}`);
  }
});

test("a count agrees with its noun", () => {
  assert.deepEqual(
    [0, 1, 1024].map((count) => counted(count, "node")),
    ["0 nodes", "1 node", "1,024 nodes"],
  );
});

test("numbers are read as people type them", () => {
  const meant = { "0,5": 0.5, " 1 500 ": 1500, ".25": 0.25, "0,125": 0.125, "−1E-3": -0.001, "3/4": 0.75, e: Math.E };
  const withPi = { "−2π": -2 * Math.PI, "pi/2": Math.PI / 2, "2*Pi": 2 * Math.PI };
  for (const [text, value] of Object.entries({ ...meant, ...withPi })) assert.equal(typedNumber(text), value, text);
});

test("text that is not clearly one number is not read", () => {
  for (const text of ["", "-", ".", "1,500", "1.2.3", "two", "1/0", "1e999"])
    assert.ok(Number.isNaN(typedNumber(text)), text);
});

test("a range skips gaps, and its padded form is never empty", () => {
  assert.deepEqual(extent([3, null, 1, 2]), [1, 3]);
  assert.deepEqual(padded([1, 3], 0.5), [0, 4]);
  assert.deepEqual(padded([4, 4], 0.5), [2, 6]);
  assert.deepEqual(padded([0], 0.5), [-1, 1]);
});

test("a range makes room only at the end that needs it, and by steps", () => {
  assert.deepEqual(paddedToHold([1, 3], 0.5, [0.1, null, 3.9, Number.POSITIVE_INFINITY]), [0, 4]);
  assert.deepEqual(paddedToHold([1, 3], 0.5, []), [0, 4]);
  assert.deepEqual(paddedToHold([1, 3], 0.5, [4.6]), [0, 5.25]);
  assert.deepEqual(paddedToHold([1, 3], 0.5, [5.1]), [0, 5.25]);
  assert.ok(paddedToHold([1, 3], 0.5, [-1e6])[0] <= -1e6);
});

test("a curve never lies on the edge of the range", () => {
  assert.deepEqual(paddedToHold([1, 3], 0.5, [0, 4]), [-0.5, 4.5]);
});

test("a caption's numbers get powers of ten, and keep their digits", () => {
  assert.equal(withPowersOfTen("From 3.401e-5 to 2e7, in 12e3x."), "From 3.401×10⁻⁵ to 2×10⁷, in 12e3x.");
});
