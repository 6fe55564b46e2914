/** Choosing the method, its options and the activation. What cannot work is disabled, under its reason. */

/** @import {OptionSchema, Reading} from "../types.js" */
import { call, Latest } from "../api.js";
import { catalog, methodOf, objectionTo, reconciled } from "../catalog.js";
import { byId, debounced, make, rebuild, show } from "../dom.js";
import { typedNumber } from "../numbers.js";
import { onChange, state, update } from "../state.js";
import { offerReadings } from "./readings.js";
import { thumbnail } from "./thumbnail.js";

const SPELLED = { adam: "Adam", sgd: "SGD" };
/** @param {Reading["readings"]} readings */
const offerTyped = (readings) => offerReadings(byId("typed-readings"), readings, byId("typed", HTMLInputElement));
// The fit's own refusal says what is wrong with an activation that cannot be read.
const typedReading = new Latest(() => offerTyped([]), 0);

function readTyped() {
  const formula = state.activation === "typed" ? state.typed : "";
  typedReading.run(`typed ${formula}`, async (signal) => {
    offerTyped(formula ? /** @type {Reading} */ (await call("formula", { formula }, signal)).readings : []);
  });
}

/** @param {HTMLSelectElement} select @param {{name: string, title: string, reason?: string}[]} choices @param {string} value */
function offer(select, choices, value) {
  rebuild(select, choices, () => {
    const under = (/** @type {string | undefined} */ reason) =>
      choices
        .filter((choice) => choice.reason === reason)
        .map(({ name, title }) =>
          make("option", { value: name, disabled: Boolean(reason), title: reason ?? "" }, title),
        );
    const reasons = new Set(choices.flatMap(({ reason }) => reason ?? []));
    return [
      ...under(undefined),
      ...[...reasons].map((reason) => make("optgroup", { label: reason.split(". ")[0] }, ...under(reason))),
    ];
  });
  select.value = value;
}

/** @param {string} name @param {OptionSchema} schema */
function optionControl(name, schema) {
  const spelled = (/** @type {string} */ value) =>
    Reflect.get(SPELLED, value) ?? value[0].toUpperCase() + value.slice(1);
  const bounds = { type: "number", min: String(schema.minimum), max: String(schema.maximum) };
  const control = schema.enum
    ? make("select", {}, ...schema.enum.map((value) => make("option", { value }, spelled(value))))
    : make("input", schema.type === "integer" ? bounds : { inputMode: "decimal", autocomplete: "off" });
  control.id = `option-${name}`;
  control.onchange = () => {
    const value = schema.enum ? control.value : typedNumber(control.value);
    control.ariaInvalid = String(Number.isNaN(value));
    if (!Number.isNaN(value)) update({ options: { ...state.options, [name]: value }, hand: null });
  };
  return make("label", { className: "row field", title: schema.description ?? "" }, schema.title, control);
}

function render() {
  const method = methodOf(state);
  offer(
    byId("method", HTMLSelectElement),
    catalog.methods.map((each) => ({ name: each.name, title: each.title, reason: objectionTo(each, state) })),
    state.method,
  );
  byId("method-summary").textContent = method.summary;
  const activations = [...catalog.activations, { name: "typed", title: "Type your own…" }];
  offer(
    byId("activation", HTMLSelectElement),
    activations.map(({ name, title }) => ({ name, title, reason: method.refused_activations[name] })),
    state.activation,
  );
  const named = catalog.activations.find(({ name }) => name === state.activation);
  rebuild(byId("activation-shape"), state.activation, () => (named ? [thumbnail([named.thumbnail])] : []));
  byId("typed-row").hidden = state.activation !== "typed";
  show(byId("typed", HTMLInputElement), state.typed);
  readTyped();
  byId("norm-row").hidden = state.method !== "best";
  byId("norm", HTMLSelectElement).value = state.norm;
  const options = Object.entries(method.options);
  rebuild(byId("options"), method.name, () => options.map(([name, schema]) => optionControl(name, schema)));
  for (const [name, schema] of options)
    show(byId(`option-${name}`, HTMLInputElement), state.options[name] ?? schema.default);
}

export function startMethodControls() {
  for (const name of ["method", "activation", "norm"]) {
    byId(name).onchange = () => update(reconciled(state, { [name]: byId(name, HTMLSelectElement).value }));
  }
  byId("typed").oninput = debounced(350, () =>
    update(reconciled(state, { typed: byId("typed", HTMLInputElement).value })),
  );
  onChange(render);
}
