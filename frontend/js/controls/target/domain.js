/** The boxes for the ends of each variable's interval. Equal ends fix a variable at that value. */

/** @import {Interval} from "../../api/types.js" */
import { catalog, domainOf, freeDomainOf } from "../../experiment/catalog.js";
import { typedNumber } from "../../numbers/parse.js";
import { button, byId, make, rebuild } from "../../page/dom.js";
import { showValue } from "../../page/inputs.js";
import { store } from "../../state/store.js";
import { choose } from "../choose.js";
import { Intervals, namesOver } from "./intervals.js";

/** Empirical. With more variables than this, one row sets them all, and their own rows fold away beneath it. */
const MOST_ROWS_IN_SIGHT = 3;
const UNREAD_END = "Type each end as a number, such as 1500, 0.5 or 2π.";

export const intervals = new Intervals();
/** What each fixed variable's interval was before, by its index. @type {Map<number, Interval>} */
const beforeFixing = new Map();

/** @param {Interval[]} domain */
const chooseDomain = (domain) => choose({ formula: byId("formula", HTMLInputElement).value, domain });

/** @param {number | "each"} row */
const endsOf = (row) => [0, 1].map((end) => byId(`end-${row}-${end}`, HTMLInputElement));

/** @param {number | "each"} row */
function chooseInterval(row) {
  const [ends, domain] = [endsOf(row), domainOf(store.state)];
  // The row for all is blank at an end where the intervals differ, and each then keeps its own.
  const typed = ends.map(({ value }) => (row === "each" && !value.trim() ? null : typedNumber(value)));
  for (const [end, input] of ends.entries()) input.ariaInvalid = String(Number.isNaN(typed[end]));
  const unread = typed.some(Number.isNaN);
  byId("formula-problem").textContent = unread ? UNREAD_END : "";
  if (unread) return;
  chooseDomain(
    domain.map((old, index) => (row === "each" || row === index ? [typed[0] ?? old[0], typed[1] ?? old[1]] : old)),
  );
}

/** Fix a variable at the middle of its interval, or free it again. @param {number} index */
function toggleFixed(index) {
  const domain = domainOf(store.state);
  const [low, high] = domain[index];
  const middle = Number(((low + high) / 2).toPrecision(15));
  if (low !== high) beforeFixing.set(index, [low, high]);
  /** @type {Interval} */
  const interval = low === high ? (beforeFixing.get(index) ?? [low, low + (Math.abs(low) || 1)]) : [middle, middle];
  chooseDomain(domain.with(index, interval));
}

/** @param {string} name @param {number | "each"} row @param {HTMLElement[]} buttons */
function intervalRow(name, row, buttons) {
  const [from, to] = ["from", "to"].map((word, end) => {
    const input = make("input", { id: `end-${row}-${end}`, ariaLabel: `${name} ${word}`, autocomplete: "off" });
    return Object.assign(input, { placeholder: row === "each" ? "varies" : "", onchange: () => chooseInterval(row) });
  });
  const label = make("span", { className: row === "each" ? "" : "symbol" }, name);
  return make("div", { className: "row" }, label, "from", from, "to", to, ...buttons);
}

/** @param {string} text @param {string} meaning @param {() => void} action */
const smallButton = (text, meaning, action) =>
  Object.assign(button(text, action, "small quiet"), { ariaLabel: meaning, title: meaning });

/** @param {string[]} names @param {string[]} used */
function rows(names, used) {
  const resize = (/** @type {number} */ change) => chooseDomain(intervals.domainFor(used, names.length + change));
  const last = names.length - 1;
  const own = names.map((name, index) => {
    const fix = smallButton("Fix", `Fix ${name} at one value`, () => toggleFixed(index));
    const remove = smallButton("−", `Remove ${name}`, () => resize(-1));
    const add = smallButton("+", "Add a variable, which the formula need not use", () => resize(1));
    return intervalRow(name, index, [
      ...(last > 0 ? [Object.assign(fix, { id: `fix-${index}` })] : []),
      ...(index === 0 && names.length < catalog.limits.dimension ? [add] : []),
      ...(index === last && names.length > used.length ? [remove] : []),
    ]);
  });
  if (names.length <= MOST_ROWS_IN_SIGHT) return own;
  const summary = make("summary", {}, "Each variable's own interval");
  const open = new Set(domainOf(store.state).map(String)).size > 1;
  return [intervalRow("each", "each", []), make("details", { open }, summary, make("div", {}, ...own))];
}

/** @param {number | "each"} row @param {(number | null)[]} interval */
function showEnds(row, interval) {
  for (const [end, input] of endsOf(row).entries())
    if (typedNumber(input.value) !== interval[end]) showValue(input, interval[end]);
}

/** @param {string[]} used The variables that the formula names. */
export function showDomain(used) {
  const { state } = store;
  const domain = state.points ? [] : domainOf(state);
  // A preset or data start afresh, and only a typed formula's variables come back as they were.
  if (state.formula === null || !state.domain || state.points) intervals.forget();
  intervals.remember(used, domain);
  const names = namesOver(used, domain.length);
  byId("formula-name").textContent = names.length > 2 ? "g(…) =" : `g(${names.join(", ") || "x"}) =`;
  rebuild(byId("domain"), [names, used], () => rows(names, used));
  const free = freeDomainOf(state).length;
  for (const [index, [low, high]] of domain.entries()) {
    showEnds(index, [low, high]);
    const fix = { ariaPressed: String(low === high), disabled: low !== high && free === 1 };
    if (domain.length > 1) Object.assign(byId(`fix-${index}`), fix);
  }
  const common = (/** @type {number} */ end) =>
    domain.every((each) => each[end] === domain[0][end]) ? domain[0][end] : null;
  if (domain.length > MOST_ROWS_IN_SIGHT) showEnds("each", [common(0), common(1)]);
  const problem = byId("formula-problem");
  if (problem.textContent === UNREAD_END && !byId("domain").querySelector("[aria-invalid=true]"))
    problem.textContent = "";
}
