/** The middle of the page: the tabs and the toggles, and handing the plot to the view that is chosen. */

/** @import {FieldReply, Offer, OneVariableReply, Reply} from "../api/types.js" */
/** @import {Shown} from "../experiment/fitting.js" */
import { fitting } from "../experiment/fitting.js";
import { onShow } from "../experiment/on-show.js";
import { keyOf } from "../experiment/request-key.js";
import { targetOf } from "../experiment/requests.js";
import { appearance } from "../page/appearance.js";
import { button, byId, rebuild } from "../page/dom.js";
import { store } from "../state/store.js";
import { AlgebraView, dragPoint } from "./algebra/view.js";
import { BuilderView } from "./builder/view.js";
import { drawField } from "./field/plot.js";
import { showSliceControls } from "./field/slice.js";
import { FitPlot } from "./fit/plot.js";
import { drawIllustration } from "./illustration.js";
import { SketchPad } from "./sketch.js";
import { showSliderValues, slider } from "./slider.js";
import { tabsFor } from "./tabs.js";
import { TrainingView } from "./training/view.js";

const TOGGLES = /** @type {const} */ (["band", "nodes", "beyond", "surface"]);

/** @param {Offer[]} tabs @param {string} active */
function showTabs(tabs, active) {
  rebuild(byId("tabs"), tabs, () =>
    tabs.map(({ name, title }) => button(title, () => store.update({ view: name }), "quiet")),
  );
  for (const [index, { name }] of tabs.entries()) byId("tabs").children[index].ariaPressed = String(name === active);
}

/** @param {Reply} reply @param {string} active */
function showToggles(reply, active) {
  const field = reply.target.kind === "field";
  for (const name of TOGGLES) {
    byId(name, HTMLInputElement).checked = store.state[name];
    byId(`${name}-toggle`).hidden =
      active !== "fit" || field !== (name === "surface") || (name === "nodes" && reply.network.layers.length > 2);
  }
}

/** @param {Shown} shown @param {Offer} tab */
function showIllustration(shown, tab) {
  const { reply, asked } = shown;
  // Until the reply that holds this illustration comes, the last picture stays.
  if (!reply.illustration || asked.view !== tab.name) return;
  onShow.set(shown);
  byId("caption").textContent = reply.illustration.caption;
  rebuild(byId("view-controls"), ["sweep", tab.sweep], () => (tab.sweep ? [slider(tab.sweep, "sweep")] : []));
  return drawIllustration(reply.illustration, tab.name, keyOf(targetOf(asked)));
}

export class Stage {
  #fitPlot = new FitPlot();
  #builder = new BuilderView(this.#fitPlot);
  #training = new TrainingView();
  #algebra = new AlgebraView();
  #sketchPad = new SketchPad();
  /** The name of the view on show. */
  #active = "";
  /** All that the present picture depends on. While none of it changes, nothing is drawn. @type {unknown[]} */
  #drawnFrom = [];

  start() {
    for (const name of TOGGLES)
      byId(name).onchange = () => store.update({ [name]: byId(name, HTMLInputElement).checked });
    for (const name of /** @type {const} */ (["pointerdown", "pointermove"]))
      byId("plot").addEventListener(name, (event) => this.#active === "algebra" && dragPoint(event));
    const render = () => (fitting.shown ? this.#render(fitting.shown) : this.#renderEmpty());
    store.onChange(showSliderValues);
    store.onChange(render);
    fitting.onReply(render);
    appearance.onChange(render);
  }

  /** Before the first reply, which may never come, a target can still be drawn. */
  #renderEmpty() {
    byId("sketch").toggleAttribute("hidden", store.state.view !== "draw");
    for (const name of TOGGLES) byId(`${name}-toggle`).hidden = true;
    if (store.state.view === "draw") return this.#sketchPad.show();
    byId("caption").textContent = "";
    rebuild(byId("view-controls"), "none", () => []);
  }

  /** @param {Shown} shown */
  #render(shown) {
    const { state, moving } = store;
    const tabs = tabsFor(shown.reply, shown.asked);
    const tab = tabs.find(({ name }) => name === state.view) ?? tabs[0];
    const [before, active] = [this.#active, state.view === "draw" ? "draw" : tab.name];
    this.#active = active;
    if (before === "training" && active !== before) this.#training.stop();
    if (before === "algebra" && active !== before) this.#algebra.stop();

    showTabs(tabs, active);
    showToggles(shown.reply, active);
    byId("sketch").toggleAttribute("hidden", active !== "draw");
    document.body.classList.toggle("building", active === "build");
    document.body.classList.toggle("in-algebra", active === "algebra");

    // These two do not show the reply.
    if (active === "draw") {
      onShow.set(shown);
      return this.#sketchPad.show();
    }
    if (active === "algebra") return this.#algebra.show(shown);
    // The builder's handles follow the pointer at once. Any other change is drawn when its reply comes.
    const building = active === "build" ? [state.hand, state.challenge, moving] : [];
    const from = [shown, state.band, state.surface, appearance.key, ...building];
    const same = active === before && from.every((each, index) => each === this.#drawnFrom[index]);
    if (same && !(active === "fit" && !moving && this.#fitPlot.takeUpSlack())) return;
    this.#drawnFrom = from;
    return this.#draw(shown, tab);
  }

  /** @param {Shown} shown @param {Offer} tab */
  #draw(shown, tab) {
    const { reply, asked } = shown;
    if (tab.name === "training") return this.#training.show(shown);
    if (tab.name !== "fit" && tab.name !== "build") return showIllustration(shown, tab);
    onShow.set(shown);
    byId("caption").textContent = "";
    if (tab.name === "build") return this.#builder.show(/** @type {OneVariableReply} */ (reply), asked);
    if (reply.target.variables.length > 2) showSliceControls(reply.target.variables);
    else rebuild(byId("view-controls"), "none", () => []);
    if (reply.target.kind === "field") return drawField(/** @type {FieldReply} */ (reply), store.state.surface);
    return this.#fitPlot.draw(/** @type {OneVariableReply} */ (reply), asked);
  }
}
