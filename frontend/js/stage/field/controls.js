/** The controls beneath a picture in several variables. */

/** @import {FieldReply} from "../../api/types.js" */
import { settleOnRelease } from "../../controls/sliders.js";
import { button, byId, make } from "../../page/dom.js";
import { showValue } from "../../page/inputs.js";
import { store } from "../../state/store.js";
import { termCount } from "./nodes.js";
import { hasLinearRegions } from "./regions.js";

const CHOICES = {
  heights: { both: "f and g", network: "f and its lines", target: "g", error: "f − g" },
  map: { lines: "Error and lines", error: "Error", regions: "Linear regions", network: "f and its lines", target: "g" },
};
// biome-ignore format: a matrix
const FIRST_CUT = [[0.05, 0.05], [0.95, 0.95]];

/** @param {string} label @param {"heights" | "map"} setting */
function choice(label, setting) {
  const options = Object.entries(CHOICES[setting]).map(([value, text]) => make("option", { value }, text));
  const select = make("select", { id: `field-${setting}` }, ...options);
  select.onchange = () => store.update({ [setting]: select.value });
  return make("label", {}, label, select);
}

/** The slider's right end is the whole network, however wide that becomes. @param {"step" | "moving"} kind */
function setSum(change = 0, kind = /** @type {"step" | "moving"} */ ("step")) {
  const { valueAsNumber, max } = byId("summed", HTMLInputElement);
  // One more than all of them starts again from the first.
  const count = valueAsNumber + change > Number(max) ? 1 : Math.max(1, valueAsNumber + change);
  store.update({ summed: count < Number(max) ? count : null }, kind);
}

/** @param {(node: number | null) => void} pointAt */
export function fieldControls(pointAt) {
  const summed = make("input", { id: "summed", type: "range", min: "1", step: "1", ariaLabel: "Nodes added up" });
  summed.oninput = () => setSum(0, "moving");
  settleOnRelease(summed);
  const alone = make("input", { id: "node-alone", type: "number", min: "1", step: "1", placeholder: "–" });
  alone.oninput = () => pointAt(alone.value && alone.validity.valid ? alone.valueAsNumber - 1 : null);
  const toggleCut = () => store.update({ cut: store.state.cut ? null : FIRST_CUT, surface: false });
  return [
    choice("Surface", "heights"),
    choice("Map", "map"),
    Object.assign(button("Cut", toggleCut, "small"), { id: "cut", title: "Or drag across the map" }),
    make("label", { title: "Show one node's own ridge" }, "Node", alone),
    make(
      "span",
      { className: "sum" },
      Object.assign(
        button("Add a node", () => setSum(1), "small"),
        { id: "add-term" },
      ),
      summed,
    ),
  ];
}

/** @param {FieldReply} reply @param {number | null} alone The node that is shown alone. */
export function showFieldControls({ network }, alone) {
  const { heights, map, cut, summed } = store.state;
  const [maps, terms] = [byId("field-map", HTMLSelectElement), termCount(network.layers)];
  byId("field-heights", HTMLSelectElement).value = heights;
  const linear = hasLinearRegions(network.layers);
  for (const option of maps.options) option.disabled = option.value === "regions" && !linear;
  maps.value = map === "regions" && !linear ? "lines" : map;
  byId("cut").ariaPressed = String(Boolean(cut));
  Object.assign(byId("summed"), { max: terms }, { value: summed ?? terms });
  byId("add-term").textContent = summed !== null && summed < terms ? "Add a node" : "One by one";
  showValue(
    Object.assign(byId("node-alone", HTMLInputElement), { max: network.width }),
    alone === null ? "" : alone + 1,
  );
}
