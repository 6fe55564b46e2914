/** The first rows of a table that has been read, and the choice of its x and y columns. */

/** @import {Table} from "../api/types.js" */
import { catalog } from "../experiment/catalog.js";
import { counted } from "../numbers/format.js";
import { button, byId, make } from "../page/dom.js";

const PREVIEW_ROWS = 6;
const [xChoice, yChoice, role] = ["table-x", "table-y", "table-role"].map((id) => byId(id, HTMLSelectElement));
/** One for each column. @type {HTMLInputElement[]} */
let moreInputs = [];

/** The indices of the x columns. */
const chosenInputs = () => [
  xChoice.selectedIndex,
  ...moreInputs.flatMap((box, index) => (box.checked && !isTaken(index) ? [index] : [])),
];

/** @param {number} index */
const isTaken = (index) => [xChoice.selectedIndex, yChoice.selectedIndex].includes(index);

/** Of each x column, then of y. @param {Table} table */
export const chosenNames = ({ columns }) =>
  [...chosenInputs(), yChoice.selectedIndex].map((index) => columns[index].name);

/** The rows that have a value in every chosen column. @param {Table} table */
export function chosenPoints({ columns }) {
  const [y, ...inputs] = [yChoice.selectedIndex, ...chosenInputs()].map((index) => columns[index].values);
  const whole = [...y.keys()].filter((row) => y[row] !== null && inputs.every((values) => values[row] !== null));
  const rows = whole.map((row) => inputs.map((values) => Number(values[row])));
  return { x: inputs.length > 1 ? rows : rows.flat(), y: whole.map((row) => Number(y[row])) };
}

/** Show a new table, with the columns that the server suggests. @param {string} name @param {Table} table */
export function showTable(name, table) {
  const onchange = () => preview(name, table);
  for (const select of [xChoice, yChoice]) {
    select.replaceChildren(...table.columns.map((column) => make("option", {}, column.name)));
    select.onchange = onchange;
  }
  role.onchange = onchange;
  [xChoice.selectedIndex, yChoice.selectedIndex] = [table.x, table.y];
  moreInputs = table.columns.map(() => make("input", { type: "checkbox", onchange }));
  const all = button(
    "All",
    () => {
      const checked = moreInputs.some((box, index) => !box.checked && !isTaken(index));
      for (const box of moreInputs) box.checked = checked;
      onchange();
    },
    "small",
  );
  const labels = table.columns.map((column, index) => make("label", {}, moreInputs[index], " ", column.name));
  byId("table-inputs").replaceChildren(make("legend", {}, "More x columns"), all, ...labels);
  byId("table-inputs").hidden = table.columns.length < 3;
  preview(name, table);
}

/** Why the chosen columns cannot be fitted, or nothing. @param {number} inputs @param {number} usable Rows. */
function problemWith(inputs, usable) {
  const { inputs: most, curve_points } = catalog.limits;
  if (inputs > most) return `That is ${inputs} x columns. Choose at most ${most}.`;
  if (role.value === "curve" && usable > curve_points)
    return `A curve has at most ${counted(curve_points, "point")}. Take these as data.`;
  return usable < 2 ? "These columns share fewer than two rows. Choose others." : "";
}

/** @param {string} name @param {Table} table */
function preview(name, table) {
  const [rows, usable] = [table.columns[0].values.length, chosenPoints(table).x.length];
  const inputs = chosenInputs();
  for (const [index, box] of moreInputs.entries()) box.parentElement?.toggleAttribute("hidden", isTaken(index));
  // A curve has one input.
  role.disabled = inputs.length > 1;
  if (role.disabled) role.value = "data";
  const look = (/** @type {number} */ index) => ({
    className: [...inputs, yChoice.selectedIndex].includes(index) ? "chosen" : "",
  });
  const head = make(
    "tr",
    {},
    ...table.columns.map((column, index) => make("th", { ...look(index), scope: "col" }, column.name)),
  );
  const body = table.columns[0].values
    .slice(0, PREVIEW_ROWS)
    .map((_, row) =>
      make("tr", {}, ...table.columns.map(({ values }, index) => make("td", look(index), String(values[row] ?? "")))),
    );
  byId("table-preview").replaceChildren(make("table", {}, head, ...body));
  const gaps = usable < rows ? ` ${counted(rows - usable, "row")} with no x or no y will be left out.` : "";
  byId("table-name").textContent = `${name}: ${counted(rows, "row")}.${gaps}`;
  byId("table-warnings").replaceChildren(...table.warnings.map(({ message }) => make("li", {}, message)));
  const problem = problemWith(inputs.length, usable);
  byId("table-problem").textContent = problem;
  byId("table-use", HTMLButtonElement).disabled = Boolean(problem);
  byId("table-result").hidden = false;
}
