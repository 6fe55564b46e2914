/** A method's own options. Their controls are made from the JSON Schemas in the catalog. */

/** @import {Method, OptionSchema} from "../api/types.js" */
import { methodOf } from "../experiment/catalog.js";
import { typedNumber } from "../numbers/parse.js";
import { byId, make, rebuild } from "../page/dom.js";
import { rejectTyping, showValue } from "../page/inputs.js";
import { store } from "../state/store.js";

/** Values whose label is more than their name with a capital. @type {Record<string, string>} */
const LABELS = { sgd: "SGD" };

/** @param {string} value */
const labelOf = (value) => LABELS[value] ?? value[0].toUpperCase() + value.slice(1);

/** @param {string} name @param {OptionSchema} schema */
function optionControl(name, schema) {
  const bounds = { type: "number", min: String(schema.minimum), max: String(schema.maximum) };
  const control = schema.enum
    ? make("select", {}, ...schema.enum.map((value) => make("option", { value }, labelOf(value))))
    : make("input", schema.type === "integer" ? bounds : { inputMode: "decimal", autocomplete: "off" });
  control.id = `option-${name}`;
  control.onchange = () => {
    const value = schema.enum ? control.value : typedNumber(control.value);
    const resized = name === methodOf(store.state).size_option && { epsilon: null };
    if (Number.isNaN(value)) rejectTyping(/** @type {HTMLInputElement} */ (control), "Type a number, such as 0.01.");
    else store.update({ options: { ...store.state.options, [name]: value }, hand: null, ...resized });
  };
  return make("label", { className: "row field", title: schema.description ?? "" }, schema.title, control);
}

/** @param {Method} method */
export function showOptions(method) {
  // The depth has its own list, beside the width.
  const options = Object.entries(method.options).filter(([name]) => name !== "depth");
  rebuild(byId("options"), method.name, () => options.map(([name, schema]) => optionControl(name, schema)));
  for (const [name, schema] of options)
    showValue(byId(`option-${name}`, HTMLInputElement), store.state.options[name] ?? schema.default);
}
