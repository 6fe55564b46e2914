/** Choosing the target: presets, a formula with its reading, and the domain. */

/** @import {State} from "../properties.js" */
/** @import {Reading} from "../types.js" */
import { call, Latest, Refusal } from "../api.js";
import { catalog, domainOf, presetOf, reconciled } from "../catalog.js";
import { byId, debounced, make, rebuild, show } from "../dom.js";
import { onFailure, onReply, shown } from "../experiment.js";
import { counted, typedNumber } from "../numbers.js";
import { onChange, state, update } from "../state.js";
import { namesInWords, offerReadings } from "./readings.js";
import { thumbnail } from "./thumbnail.js";

const box = byId("formula", HTMLInputElement);
const reading = new Latest((error) => {
  offerReadings(byId("readings"), [], box);
  showProblem(error);
}, 0);
let variables = ["x"];
let typed = false;
let shownText = "";
/** Pasted lines become one line, which no longer shows their names or their other readings. */
let pasted = /** @type {{text: string, result: Reading} | null} */ (null);

/** @param {Partial<State>} changes @param {"step" | "moving"} [kind] */
const choose = (changes, kind) => update(reconciled(state, changes), kind);

/** @param {Error | null} error */
function showProblem(error) {
  const problem = byId("formula-problem");
  problem.textContent = error?.message ?? "";
  box.ariaInvalid = String(Boolean(error) && !(error instanceof Refusal && error.field.includes("domain")));
  if (!(error instanceof Refusal && error.span && box.value)) return;
  const [characters, [start, end]] = [[...box.value], error.span];
  const part = (/** @type {number} */ from, /** @type {number} */ to) =>
    characters.slice(Math.max(0, from), to).join("");
  problem.prepend(
    make("code", {}, part(start - 18, start), make("mark", {}, part(start, end) || " "), part(end, end + 12)),
  );
}

/** An ambiguous formula shows its readings in place of the one. @param {Reading | null} result */
function showReading(result) {
  const readings = result?.readings ?? [];
  // The server builds this from the parsed tree, never from the text.
  byId("reading").innerHTML = result && !readings.length ? result.mathml : "";
  byId("reading-names").textContent = result && !readings.length ? namesInWords(result.names) : "";
  offerReadings(byId("readings"), readings, box);
}

/** Typeset the box's text. If the user typed it, it also becomes the target. */
function read() {
  const [formula, own] = [box.value, typed];
  reading.run(`${own} ${formula}`, async (signal) => {
    /** @type {Reading} */
    const result = await call("formula", { formula }, signal);
    showReading(pasted?.text === formula ? pasted.result : result);
    variables = result.variables;
    if (!own) return showDomain();
    showProblem(null);
    [typed, shownText] = [false, formula];
    const before = state.points ? [[0, 1]] : domainOf(state);
    choose(
      {
        formula,
        points: null,
        domain: variables.map((_, index) => before[index] ?? before[0]),
        view: state.view === "draw" ? "" : state.view,
      },
      "moving",
    );
  });
}

/** With many variables, one interval stands for all. */
function showDomain() {
  const domain = domainOf(state);
  const names = state.points
    ? []
    : domain.length > 2
      ? ["each"]
      : domain.length === variables.length
        ? variables
        : ["x", "y"].slice(0, domain.length);
  byId("formula-name").textContent = domain.length > 2 ? "g(…) =" : `g(${names.join(", ") || "x"}) =`;
  rebuild(byId("domain"), names, () =>
    names.map((name, index) => {
      const ends = ["from", "to"].map((word, end) =>
        make("input", { id: `end-${index}-${end}`, ariaLabel: `${name} ${word}`, autocomplete: "off" }),
      );
      for (const input of ends) input.onchange = () => chooseInterval(index, ends);
      return make(
        "div",
        { className: "row" },
        make("span", { className: name === "each" ? "" : "symbol" }, name),
        "from",
        ends[0],
        "to",
        ends[1],
      );
    }),
  );
  for (const index of names.keys()) {
    for (const end of [0, 1]) {
      const input = byId(`end-${index}-${end}`, HTMLInputElement);
      if (typedNumber(input.value) !== domain[index][end]) show(input, domain[index][end]);
    }
  }
}

/** @param {number} index @param {HTMLInputElement[]} ends */
function chooseInterval(index, ends) {
  const interval = ends.map(({ value }) => typedNumber(value));
  for (const [end, input] of ends.entries()) input.ariaInvalid = String(Number.isNaN(interval[end]));
  const unread = interval.some(Number.isNaN);
  byId("formula-problem").textContent = unread ? "Type each end as a number, such as 1500, 0.5 or 2π." : "";
  if (unread) return;
  const domain = domainOf(state);
  choose({ formula: box.value, domain: domain.length > 2 ? domain.map(() => interval) : domain.with(index, interval) });
}

/** @param {State} of */
function describe(of) {
  const preset = presetOf(of);
  if (preset) return [make("strong", {}, `${preset.title}. `), preset.teaches];
  if (!of.points)
    return ["Type a formula, or paste one from Python, MATLAB, LaTeX or a spreadsheet. Use x and y for a surface."];
  const count = counted(of.points.x.length, "point");
  return [
    of.as === "curve"
      ? `Your curve, through ${count}.`
      : `Your data: ${count} of ${of.names[1]} against ${of.names[0]}.`,
  ];
}

/** It may depend on the dimension or the depth, and then it comes with the reply. */
function presetFormula() {
  const preset = presetOf(state);
  const reply = shown && presetOf(shown.state) === preset ? shown.reply : null;
  return reply?.details.formula ?? ((preset?.any_dimension && reply?.target.formula) || preset?.formula) ?? "";
}

function render() {
  const preset = presetOf(state);
  for (const [index, { name }] of catalog.presets.entries())
    byId("presets").children[index].ariaPressed = String(name === preset?.name);
  byId("teaches").replaceChildren(...describe(state));
  const text = state.points ? "" : (state.formula ?? presetFormula());
  if (text !== shownText && !(typed && document.activeElement === box)) {
    if (box.value !== text) box.value = text;
    typed = false;
    showProblem(null);
    if (text) read();
    else showReading(null);
  }
  shownText = text;
  showDomain();
  byId("dimension-row").hidden = !preset?.any_dimension;
  show(byId("dimension", HTMLInputElement), state.dimension);
  byId("holdout-row").hidden = !state.points || state.as !== "data";
  show(byId("holdout", HTMLInputElement), state.holdout);
  byId("holdout-share").textContent = `${Math.round(100 * state.holdout)}%`;
}

export function startTargetControls() {
  for (const { name, title, thumbnail: rows, any_dimension } of catalog.presets) {
    const onclick = () => {
      [typed, shownText] = [false, ""];
      choose({
        preset: name,
        formula: null,
        domain: null,
        points: null,
        view: state.view === "draw" ? "" : state.view,
      });
    };
    byId("presets").append(
      make(
        "button",
        { type: "button", ariaLabel: title, title: any_dimension ? `${title}, in 1 to 100 variables` : title, onclick },
        thumbnail(rows),
      ),
    );
  }
  const readSoon = debounced(140, read);
  box.oninput = () => {
    typed = true;
    reading.cancel();
    readSoon();
  };
  // A one-line box would join the lines of pasted code, and a comment would then swallow the rest.
  box.onpaste = (event) => {
    const text = event.clipboardData?.getData("text") ?? "";
    if (!text.trim().includes("\n")) return;
    event.preventDefault();
    call("formula", { formula: text }).then((result) => {
      const { text: line, readings } = /** @type {Reading} */ (result);
      box.value = readings[0]?.text ?? line;
      pasted = { text: box.value, result: /** @type {Reading} */ (result) };
      box.dispatchEvent(new Event("input"));
    }, showProblem);
  };
  const [dimension, holdout] = [byId("dimension", HTMLInputElement), byId("holdout", HTMLInputElement)];
  dimension.max = String(catalog.limits.dimension);
  dimension.oninput = () =>
    dimension.value && dimension.reportValidity() && choose({ dimension: dimension.valueAsNumber }, "moving");
  holdout.oninput = () => update({ holdout: holdout.valueAsNumber }, "moving");
  byId("draw").onclick = () => {
    update({ view: "draw" });
    byId("stage").scrollIntoView({ block: "nearest" });
  };
  let refused = false;
  onFailure((error) => {
    refused = error instanceof Refusal && /^target\.(formula|domain)/.test(error.field);
    if (refused) showProblem(error);
    return refused && box.offsetHeight > 0;
  });
  onReply(() => {
    if (refused) showProblem(null);
    refused = false;
    render();
  });
  onChange(render);
}
