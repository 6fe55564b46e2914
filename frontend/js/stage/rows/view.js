/** Data with several inputs: the network along one input or over two, its predictions, and its errors. */

/** @import {Reply, RowsReply} from "../../api/types.js" */
/** @import {Series} from "../../plotting/csv.js" */
/** @import {State} from "../../state/settings.js" */
import { call } from "../../api/client.js";
import { keyOf } from "../../experiment/request-key.js";
import { targetOf } from "../../experiment/requests.js";
import { about, counted } from "../../numbers/format.js";
import { byId, make, rebuild } from "../../page/dom.js";
import { offerSeries } from "../../plotting/csv.js";
import { draw } from "../../plotting/plotly.js";
import { asText } from "../../plotting/style.js";
import { store } from "../../state/store.js";
import {
  agreementPanel,
  besideCut,
  columnOf,
  cutPanel,
  errorPanel,
  errorsOf,
  groupsOf,
  surfacePanel,
} from "./panels.js";

// All of these are empirical.
/** The places of the large panel and the two small ones: side by side, or on a narrow screen above them. */
const WIDE = [
  { x: [0, 0.58], y: [0, 1] },
  { x: [0.7, 1], y: [0.53, 1] },
  { x: [0.7, 1], y: [0, 0.37] },
];
const NARROW = [
  { x: [0, 1], y: [0.47, 1] },
  { x: [0, 0.39], y: [0, 0.3] },
  { x: [0.61, 1], y: [0, 0.3] },
];
const NARROW_BELOW_PX = 480;
/** The error axis reaches at least this many times the rounding level, so that rounding looks flat. */
const LEAST_ROUNDING_LEVELS = 20;
const LONGEST_NAME = 32;

/** @param {Reply} reply */
export const isRows = ({ plot }) => "held_out" in plot && "surface" in plot;

/** The name of each input, then of the output. @param {RowsReply} reply @param {State} asked */
export function namesOf({ target, plot }, asked) {
  const named = asked.points && asked.names.length === plot.x[0].length + 1;
  const names = named ? asked.names : [...target.variables, asked.points ? "y" : "Value"];
  return names.map((name) => (name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME - 1)}…` : name));
}

/** @param {number} which @param {number} input */
function chooseAxis(which, input) {
  const [own, other] = [store.state.axes[which], store.state.axes[1 - which]];
  const rest = input === other ? own : other;
  store.update({ axes: which ? [rest, input] : [input, rest] });
}

/** @param {string[]} inputs @param {number[]} axes @param {boolean} surface */
function showAxisChoices(inputs, axes, surface) {
  rebuild(byId("view-controls"), ["rows", inputs], () => {
    const box = make("input", { type: "checkbox", id: "rows-surface" });
    box.onchange = () => store.update({ dependence: box.checked ? "surface" : "cut" });
    const choices = ["Along", "and"].map((label, which) => {
      const select = make("select", { id: `rows-axis-${which}` }, ...inputs.map((name) => make("option", {}, name)));
      select.onchange = () => chooseAxis(which, select.selectedIndex);
      return make("label", {}, `${label} `, select);
    });
    return [make("label", {}, box, " Surface"), ...choices];
  });
  byId("rows-surface", HTMLInputElement).checked = surface;
  for (const [which, input] of axes.entries()) {
    const select = byId(`rows-axis-${which}`, HTMLSelectElement);
    select.selectedIndex = input;
    select.parentElement?.toggleAttribute("hidden", surface ? inputs.length === 2 : which === 1);
  }
}

/** @param {RowsReply} reply @param {boolean} surface */
function captionFor({ plot, details }, surface) {
  const others = plot.x[0].length - (surface ? 2 : 1);
  const averaged =
    `The ${surface ? "surface" : "curve"} is f averaged over the other ${others === 1 ? "input" : `${others} inputs`}. ` +
    "Each dot is as far from it as its row is from f.";
  const some = `${plot.x.length.toLocaleString("en")} of ${counted(details.points ?? 0, "row")} are drawn, the worst among them.`;
  return [others ? averaged : "Drag the surface to turn it.", plot.x.length < (details.points ?? 0) ? some : ""].join(
    " ",
  );
}

/** Every row, though the plot may show fewer. @param {RowsReply} reply @param {State} asked @returns {Promise<Series[]>} */
async function seriesOf(reply, asked) {
  const request = {
    target: targetOf(asked),
    network: reply.network,
    view: { all_points: true, axes: reply.plot.axes },
  };
  const { plot } =
    reply.plot.x.length === reply.details.points ? reply : /** @type {RowsReply} */ (await call("measure", request));
  const [across, up] = plot.axes.map((index) => namesOf(reply, asked)[index]);
  const series = (/** @type {string} */ what, /** @type {number[][]} */ coordinates) =>
    groupsOf(plot, coordinates).map(({ name, x, y }) => ({ name: `${name}: ${what}`, x, y }));
  return [
    ...series("predicted against observed", [plot.target, plot.network]),
    ...series("error against predicted", [plot.network, errorsOf(plot)]),
    ...series(`partial residual against ${across}`, [columnOf(plot, 0), besideCut(plot)]),
    { name: `Network f along ${across}`, x: plot.cut.x, y: plot.cut.network },
    ...(plot.cut.truth ? [{ name: `True g along ${across}`, x: plot.cut.x, y: plot.cut.truth }] : []),
    { name: `Network f over ${across} and ${up}`, x: plot.surface.x, y: plot.surface.y, z: plot.surface.network },
  ];
}

/** @param {RowsReply} reply @param {State} asked */
export function drawRows(reply, asked) {
  const [{ plot, details, errors }, { dependence }, names] = [reply, store.state, namesOf(reply, asked)];
  const surface = dependence ? dependence === "surface" : plot.x[0].length === 2;
  const [across, up, output] = [...plot.axes, names.length - 1].map((index) => asText(names[index]));
  showAxisChoices(names.slice(0, -1), plot.axes, surface);
  byId("caption").textContent = captionFor(reply, surface).trim();
  const places = byId("plot").offsetWidth < NARROW_BELOW_PX ? NARROW : WIDE;
  const panels = [
    surface ? surfacePanel(plot, [across, up, output], places[0]) : cutPanel(plot, [across, output], places[0]),
    agreementPanel(plot, places[1]),
    errorPanel(plot, LEAST_ROUNDING_LEVELS * details.rounding_level, places[2]),
  ];
  const summary =
    `A network of ${counted(reply.network.width ?? 0, "node")} on ${counted(details.points ?? 0, "row")} of ` +
    `${names.length - 1} inputs. Its RMS error at the fitted rows is ${about(errors.l2)}.`;
  offerSeries("plot", () => seriesOf(reply, asked));
  const layout = Object.assign(
    { uirevision: keyOf([targetOf(asked), plot.axes, surface]) },
    ...panels.map((each) => each.layout),
  );
  return draw(
    byId("plot"),
    summary,
    panels.flatMap(({ traces }) => traces),
    layout,
  );
}
