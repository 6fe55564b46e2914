/** The first rows of a table that has been read, and the choice of its x and y columns. */

/** @import {Table} from "../api/types.js" */
import { counted } from "../numbers/format.js";
import { byId, make } from "../page/dom.js";

const PREVIEW_ROWS = 6;
const [xChoice, yChoice] = ["table-x", "table-y"].map((id) => byId(id, HTMLSelectElement));

export const chosenNames = () => [xChoice, yChoice].map((select) => select.selectedOptions[0].text);

/** The rows that have a value in both chosen columns. @param {Table} table */
export function chosenPoints({ columns }) {
  const [x, y] = [xChoice, yChoice].map(({ selectedIndex }) => columns[selectedIndex].values);
  const whole = (/** @type {unknown} */ _, /** @type {number} */ row) => x[row] !== null && y[row] !== null;
  return { x: x.filter(whole).map(Number), y: y.filter(whole).map(Number) };
}

/** Show a new table, with the columns that the server suggests. @param {string} name @param {Table} table */
export function showTable(name, table) {
  for (const select of [xChoice, yChoice]) {
    select.replaceChildren(...table.columns.map((column) => make("option", {}, column.name)));
    select.onchange = () => preview(name, table);
  }
  [xChoice.selectedIndex, yChoice.selectedIndex] = [table.x, table.y];
  preview(name, table);
}

/** @param {string} name @param {Table} table */
function preview(name, table) {
  const [rows, usable] = [table.columns[0].values.length, chosenPoints(table).x.length];
  const look = (/** @type {number} */ index) => ({
    className: [xChoice.selectedIndex, yChoice.selectedIndex].includes(index) ? "chosen" : "",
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
  byId("table-problem").textContent = usable < 2 ? "These columns share fewer than two rows. Choose others." : "";
  byId("table-use", HTMLButtonElement).disabled = usable < 2;
  byId("table-result").hidden = false;
}
