/** Shows why a fit failed: beside the setting at fault if that is in sight, and otherwise in the banner. */

import { Refusal } from "../api/client.js";
import { fitting } from "../experiment/fitting.js";
import { appearance } from "../page/appearance.js";
import { make } from "../page/dom.js";
import { report } from "../page/messages.js";
import { store } from "../state/store.js";

/** A control's id is the last name in its field's path, but for these. @type {Record<string, string[]>} */
const CONTROLS = { width: ["count"], activation: ["typed", "activation"], points: ["open-table"] };
/** The formula box shows these itself, and marks the place. */
export const FORMULA_FIELDS = /^target\.(formula|domain)/;

const note = make("p", { id: "refusal", className: "problem", role: "alert" });

/** The ids that the control for a request's field may have. @param {string} field Such as `options.rate`. */
export function controlsFor(field) {
  const [first, second] = field.split(".");
  if (FORMULA_FIELDS.test(field)) return ["formula"];
  if (first === "options") return [`option-${second}`];
  const name = first === "target" ? second : first;
  return CONTROLS[name] ?? [name];
}

function render() {
  const { failure } = fitting;
  const field = failure instanceof Refusal ? failure.field : "";
  const control = controlsFor(field)
    .map((id) => document.getElementById(id))
    .find((element) => element?.offsetHeight && element.matches("input, select, button"));
  report("fit", failure && !control ? failure.message : "");
  const beside = FORMULA_FIELDS.test(field) ? undefined : control;
  const marked = document.querySelector(`[aria-errormessage="${note.id}"]`);
  if (marked !== beside) for (const name of ["aria-invalid", "aria-errormessage"]) marked?.removeAttribute(name);
  if (!beside || !failure) return note.remove();
  beside.setAttribute("aria-invalid", "true");
  beside.setAttribute("aria-errormessage", note.id);
  if (marked === beside && note.textContent === failure.message) return;
  note.textContent = failure.message;
  (beside.closest("#size, .row") ?? beside).after(note);
}

export function startRefusalNote() {
  fitting.onFailure(render);
  // A control may come into sight, or leave it.
  store.onChange(() => fitting.failure && render());
  appearance.onChange(() => fitting.failure && render());
}
