/** Choosing the target: the presets, the formula box, and the settings that only some targets have. */

/** @import {State} from "../../state/settings.js" */
import { catalog, kindOf, presetOf } from "../../experiment/catalog.js";
import { fitting } from "../../experiment/fitting.js";
import { counted } from "../../numbers/format.js";
import { byId, make } from "../../page/dom.js";
import { showValue } from "../../page/inputs.js";
import { store } from "../../state/store.js";
import { choose, viewForNewTarget } from "../choose.js";
import { thumbnail } from "../thumbnail.js";
import { FormulaBox } from "./formula-box.js";
import { startSampleControls } from "./samples.js";

/** Data with more inputs than this are described by their number. */
const MOST_NAMED_INPUTS = 2;
/** These presets differ most from each other, and are still clear in a small picture. */
const PICTURED = ["sine", "runge", "jump", "ringing", "hills"];

const [dimension, holdout] = ["dimension", "holdout"].map((id) => byId(id, HTMLInputElement));

/** The hint beneath the presets. @param {State} state */
function describe(state) {
  const preset = presetOf(state);
  if (preset) return [preset.teaches];
  if (!state.points)
    return ["Type a formula, or paste one from Python, MATLAB, LaTeX or a spreadsheet. Use x and y for a surface."];
  const [count, inputs] = [counted(state.points.x.length, "point"), state.names.slice(0, -1)];
  return [
    state.as === "curve"
      ? `Your curve, through ${count}.`
      : `Your data: ${count} of ${state.names.at(-1)} against ${inputs.length > MOST_NAMED_INPUTS ? `${inputs.length} inputs` : inputs.join(" and ")}.`,
  ];
}

/** A preset's formula may depend on the dimension or on an option, and then it comes with the reply. */
function presetFormula() {
  const [preset, { shown }] = [presetOf(store.state), fitting];
  const reply = shown && presetOf(shown.asked) === preset ? shown.reply : null;
  // After a refusal no reply will come, and the formula for another number of variables would be a false one.
  const variables = (reply?.target ?? preset)?.domain.length;
  if (fitting.failure && preset?.any_dimension && variables !== store.state.dimension) return "";
  return reply?.details.formula ?? ((preset?.any_dimension && reply?.target.formula) || preset?.formula) ?? "";
}

/** @param {FormulaBox} formulaBox */
function render(formulaBox) {
  const { state } = store;
  const preset = presetOf(state);
  for (const button of byId("presets").querySelectorAll("button"))
    button.ariaPressed = String(button.value === preset?.name);
  byId("preset-list", HTMLSelectElement).value = preset?.name ?? "";
  byId("own-target").textContent = !state.points ? "Typed" : state.as === "curve" ? "Your curve" : "Your data";
  byId("teaches").replaceChildren(...describe(state));
  formulaBox.show(state.points ? "" : (state.formula ?? presetFormula()));
  byId("dimension-row").hidden = !preset?.any_dimension;
  showValue(dimension, state.dimension);
  byId("holdout-row").hidden = kindOf(state) !== "data";
  showValue(holdout, state.holdout);
  byId("holdout-share").textContent = `${Math.round(100 * state.holdout)}%`;
}

/** @param {string} name @param {FormulaBox} formulaBox */
function choosePreset(name, formulaBox) {
  formulaBox.discardTyping();
  choose({ preset: name, formula: null, domain: null, points: null, view: viewForNewTarget() });
}

/** A few as pictures, and all by name. @param {FormulaBox} formulaBox */
function offerPresets(formulaBox) {
  for (const { name, title, thumbnail: rows } of catalog.presets.filter(({ name }) => PICTURED.includes(name))) {
    const onclick = () => choosePreset(name, formulaBox);
    byId("presets").append(make("button", { type: "button", value: name, onclick }, thumbnail(rows), title));
  }
  const group = (/** @type {string} */ label, /** @type {boolean} */ several) => {
    const presets = catalog.presets.filter(({ dimension }) => dimension > 1 === several);
    return make("optgroup", { label }, ...presets.map(({ name, title }) => make("option", { value: name }, title)));
  };
  const list = byId("preset-list", HTMLSelectElement);
  list.append(
    group("Curves", false),
    group("Surfaces", true),
    make("option", { id: "own-target", value: "", disabled: true, hidden: true }),
  );
  list.onchange = () => choosePreset(list.value, formulaBox);
}

export function startTargetControls() {
  const formulaBox = new FormulaBox();
  offerPresets(formulaBox);
  startSampleControls();
  dimension.max = String(catalog.limits.dimension);
  dimension.oninput = () =>
    dimension.value && dimension.reportValidity() && choose({ dimension: dimension.valueAsNumber }, "moving");
  holdout.oninput = () => store.update({ holdout: holdout.valueAsNumber }, "moving");
  byId("draw").onclick = () => {
    store.update({ view: "draw" });
    byId("stage-bar").scrollIntoView({ block: "nearest" });
  };
  fitting.onFailure(() => {
    render(formulaBox);
    formulaBox.showRefusal(fitting.failure);
  });
  fitting.onReply(() => render(formulaBox));
  store.onChange(() => render(formulaBox));
}
