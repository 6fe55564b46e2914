/** The middle of the page: which views this experiment has, and drawing the chosen one. */

/** @import {State} from "./properties.js" */
/** @import {Reply} from "./types.js" */
import { button, byId, rebuild } from "./dom.js";
import { onReply, shown } from "./experiment.js";
import { moving, onChange, state, update } from "./state.js";
import { lookKey, onLookChange } from "./theme.js";
import { dragPoint, showAlgebra, stopAlgebra } from "./views/algebra.js";
import { showBuilder } from "./views/builder.js";
import { drawChart } from "./views/chart.js";
import { showDrawing } from "./views/drawing.js";
import { drawField, showSliceControls } from "./views/field.js";
import { drawFit } from "./views/fit.js";
import { slider } from "./views/slider.js";
import { showTraining, stopTraining } from "./views/training.js";

const TOGGLES = /** @type {const} */ (["band", "nodes", "beyond", "surface"]);
let active = "";
/** @type {unknown[]} */
let drawnFrom = [];

/** The first is the default. @param {Reply} reply @param {State} asked */
function tabsFor(reply, asked) {
  const tab = (/** @type {string} */ name, /** @type {string} */ title) => ({
    name,
    title,
    sweep: /** @type {string | null} */ (null),
  });
  const training = asked.method === "train" && !asked.hand;
  return [
    ...(training ? [tab("training", "Training")] : []),
    tab("fit", training ? "Result" : "Fit"),
    ...(reply.illustrations ?? []),
    ...(asked.method === "two-stage" || ["exp", "cos"].includes(asked.activation)
      ? [tab("algebra", "Stone–Weierstrass")]
      : []),
    ...(reply.target.kind !== "field" && reply.network.layers.length === 2 ? [tab("build", "Build")] : []),
  ];
}

function render() {
  if (!shown) return;
  const { reply, state: asked } = shown;
  const tabs = tabsFor(reply, asked);
  const tab = tabs.find(({ name }) => name === state.view) ?? tabs[0];
  const [before, field] = [active, reply.target.kind === "field"];
  active = state.view === "draw" ? "draw" : tab.name;
  if (before === "training" && active !== before) stopTraining();
  if (before === "algebra" && active !== before) stopAlgebra();

  rebuild(byId("tabs"), tabs, () =>
    tabs.map(({ name, title }) => button(title, () => update({ view: name }), "quiet")),
  );
  for (const [index, { name }] of tabs.entries()) byId("tabs").children[index].ariaPressed = String(name === active);
  for (const name of TOGGLES) {
    byId(name, HTMLInputElement).checked = state[name];
    byId(`${name}-toggle`).hidden =
      active !== "fit" || field !== (name === "surface") || (name === "nodes" && reply.network.layers.length > 2);
  }
  byId("sketch").toggleAttribute("hidden", active !== "draw");
  document.body.classList.toggle("building", active === "build");
  document.body.classList.toggle("in-algebra", active === "algebra");

  if (active === "draw") return showDrawing();
  if (active === "algebra") return showAlgebra(lookKey());
  const from = [reply, active, state.band, state.surface, state.hand, state.challenge, moving, lookKey()];
  if (from.every((each, index) => each === drawnFrom[index]) && active === before) return;
  drawnFrom = from;
  if (active === "training") return showTraining(asked);
  if (active !== "fit" && active !== "build") {
    // Until the reply that holds this illustration comes, the last picture stays.
    if (!reply.illustration || asked.view !== active) return;
    byId("caption").textContent = reply.illustration.caption;
    rebuild(byId("view-controls"), ["sweep", tab.sweep], () => (tab.sweep ? [slider(tab.sweep, "sweep")] : []));
    return drawChart(reply.illustration, active);
  }
  byId("caption").textContent = "";
  if (active === "build") return showBuilder(reply, asked);
  if (reply.target.variables.length > 2) showSliceControls(reply.target.variables);
  else rebuild(byId("view-controls"), "none", () => []);
  return field ? drawField(reply, state) : drawFit(reply, asked, state);
}

export function startStage() {
  for (const name of TOGGLES) byId(name).onchange = () => update({ [name]: byId(name, HTMLInputElement).checked });
  for (const name of /** @type {const} */ (["pointerdown", "pointermove"])) {
    byId("plot").addEventListener(name, (event) => active === "algebra" && dragPoint(event));
  }
  onReply(render);
  onChange(render);
  onLookChange(render);
}
