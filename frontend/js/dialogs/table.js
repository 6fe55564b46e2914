/** Loading a table: from a file, a drop or a paste, with a preview in which to choose x and y. */

/** @import {Table} from "../types.js" */
import { Latest, Refusal, send } from "../api.js";
import { catalog, reconciled } from "../catalog.js";
import { button, byId, debounced, make } from "../dom.js";
import { toast } from "../messages.js";
import { counted } from "../numbers.js";
import { state, update } from "../state.js";

/** @typedef {{sheets: string[], sheet: string | null}} Sheets A workbook's sheets, and the one that was read. */

const READINGS = {
  decimal: { point: "The decimal mark is a point", comma: "The decimal mark is a comma" },
  dates: { "day-first": "The day comes first", "month-first": "The month comes first" },
};
const dialog = byId("table-dialog", HTMLDialogElement);
const [xChoice, yChoice, role] = ["x", "y", "role"].map((name) => byId(`table-${name}`, HTMLSelectElement));
const sheetChoice = make("select", { id: "table-sheet" });
const sheetRow = make("label", { className: "row" }, "Sheet", sheetChoice);
const channel = new Latest(() => {}, 0);
let loads = 0;
/** @type {{name: string, table: Table} | null} */
let loaded = null;

/**
 * @param {Blob} file
 * @param {string} name
 * @param {Record<string, string>} answers The chosen sheet, and answers to what the file left ambiguous.
 */
export function loadTable(file, name, answers = {}) {
  if (!dialog.open) dialog.showModal();
  if (!Object.keys(answers).length) sheetRow.remove();
  // Answers about one sheet need not hold for another.
  sheetChoice.onchange = () => loadTable(file, name, { sheet: sheetChoice.value });
  byId("table-choices").replaceChildren();
  byId("table-result").hidden = true;
  const most = catalog.limits.table_bytes;
  byId("table-problem").textContent =
    file.size > most ? `The file is larger than ${most / 1e6} MB. Keep only the columns you need.` : "Reading…";
  if (file.size > most) return channel.cancel();
  channel.run(String(++loads), async (signal) => {
    try {
      // Read first, so that a folder or a vanished file is not mistaken for an absent server.
      const bytes = new Blob([await file.arrayBuffer()]);
      /** @type {Table & Sheets} */
      const table = await (await send(`table?${new URLSearchParams(answers)}`, bytes, signal)).json();
      loaded = { name, table };
      offerSheets(table);
      for (const select of [xChoice, yChoice])
        select.replaceChildren(...table.columns.map((column) => make("option", {}, column.name)));
      [xChoice.selectedIndex, yChoice.selectedIndex] = [table.x, table.y];
      preview();
      // Arrow keys step through the sheets, so that list keeps the focus.
      if (document.activeElement !== sheetChoice) byId("table-use").focus();
    } catch (error) {
      if (signal.aborted) return;
      byId("table-problem").textContent =
        error instanceof Refusal ? error.message : "That could not be read as a file.";
      if (error instanceof Refusal) offerSheets(error);
      const field = error instanceof Refusal ? error.field : "";
      const choices = Object.entries(Reflect.get(READINGS, field) ?? {});
      byId("table-choices").replaceChildren(
        ...choices.map(([value, label]) =>
          button(String(label), () => loadTable(file, name, { ...answers, [field]: value })),
        ),
      );
    }
  });
}

/** @param {Sheets} workbook */
function offerSheets({ sheets, sheet }) {
  if (sheets.length < 2) return;
  sheetChoice.replaceChildren(...sheets.map((name) => make("option", { value: name }, name)));
  sheetChoice.selectedIndex = sheet === null ? -1 : sheets.indexOf(sheet);
  if (!sheetRow.isConnected) byId("table-problem").before(sheetRow);
}

/** @param {Table} table */
function chosenPoints({ columns }) {
  const [x, y] = [xChoice, yChoice].map(({ selectedIndex }) => columns[selectedIndex].values);
  const whole = (/** @type {unknown} */ _, /** @type {number} */ row) => x[row] !== null && y[row] !== null;
  return { x: x.filter(whole).map(Number), y: y.filter(whole).map(Number) };
}

function preview() {
  if (!loaded) return;
  const { name, table } = loaded;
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
    .slice(0, 6)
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

export function startTableDialog() {
  const [file, text] = [byId("table-file", HTMLInputElement), byId("table-text", HTMLTextAreaElement)];
  byId("open-table").onclick = () => dialog.showModal();
  file.onchange = () => {
    if (file.files?.[0]) loadTable(file.files[0], file.files[0].name);
    file.value = "";
  };
  text.oninput = debounced(400, () => text.value.trim() && loadTable(new Blob([text.value]), "Pasted cells"));
  document.addEventListener("paste", (event) => {
    const cells = event.clipboardData?.getData("text") ?? "";
    if (event.target instanceof HTMLInputElement || !cells.trim().includes("\n")) return;
    event.preventDefault();
    loadTable(new Blob([cells]), "Pasted cells");
  });
  xChoice.onchange = yChoice.onchange = preview;
  byId("table-use").onclick = () => {
    if (!loaded) return;
    const points = chosenPoints(loaded.table);
    const left = loaded.table.columns[0].values.length - points.x.length;
    if (left) toast(`${counted(left, "row")} with no x or no y ${left === 1 ? "was" : "were"} left out.`);
    const names = [xChoice, yChoice].map((select) => select.selectedOptions[0].text);
    update(
      reconciled(state, {
        points,
        names,
        as: role.value,
        norm: role.value === "data" ? "l2" : state.norm,
        epsilon: null,
        view: "",
      }),
    );
    dialog.close();
  };
}
