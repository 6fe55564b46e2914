/** The boxes for the ends of each variable's interval. */

/** @import {Interval} from "../../api/types.js" */
import { domainOf } from "../../experiment/catalog.js";
import { typedNumber } from "../../numbers/parse.js";
import { byId, make, rebuild } from "../../page/dom.js";
import { showValue } from "../../page/inputs.js";
import { store } from "../../state/store.js";
import { choose } from "../choose.js";

/** The label of each row. With over two variables, one row stands for all. @param {string[]} variables */
function rowNames(variables) {
  const dimension = domainOf(store.state).length;
  if (store.state.points) return [];
  if (dimension > 2) return ["each"];
  return dimension === variables.length ? variables : ["x", "y"].slice(0, dimension);
}

/** @param {string} name @param {number} index */
function intervalRow(name, index) {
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
}

/** @param {string[]} variables As the formula names them. */
export function showDomain(variables) {
  const [domain, names] = [domainOf(store.state), rowNames(variables)];
  byId("formula-name").textContent = domain.length > 2 ? "g(…) =" : `g(${names.join(", ") || "x"}) =`;
  rebuild(byId("domain"), names, () => names.map(intervalRow));
  for (const index of names.keys()) {
    for (const end of [0, 1]) {
      const input = byId(`end-${index}-${end}`, HTMLInputElement);
      if (typedNumber(input.value) !== domain[index][end]) showValue(input, domain[index][end]);
    }
  }
}

/** @param {number} index @param {HTMLInputElement[]} ends */
function chooseInterval(index, ends) {
  const interval = /** @type {Interval} */ (ends.map(({ value }) => typedNumber(value)));
  for (const [end, input] of ends.entries()) input.ariaInvalid = String(Number.isNaN(interval[end]));
  const unread = interval.some(Number.isNaN);
  byId("formula-problem").textContent = unread ? "Type each end as a number, such as 1500, 0.5 or 2π." : "";
  if (unread) return;
  const domain = domainOf(store.state);
  choose({
    formula: byId("formula", HTMLInputElement).value,
    domain: domain.length > 2 ? domain.map(() => interval) : domain.with(index, interval),
  });
}
