/** Drawing a target with mouse, finger or pen. Going over a stretch again replaces it. */

import { reconciled } from "../catalog.js";
import { button, byId, rebuild, shape } from "../dom.js";
import { state, update } from "../state.js";

const COLUMNS = 100;
const sketch = byId("sketch", SVGSVGElement);
/** The height in each column, from −1 to 1. @type {Map<number, number>} */
const heights = new Map();
/** @type {number[] | null} */
let last = null;

function paint() {
  const points = [...heights].sort(([a], [b]) => a - b).map(([column, y]) => `${column},${-y}`);
  const stroke = { fill: "none", "vector-effect": "non-scaling-stroke", "stroke-linejoin": "round" };
  sketch.replaceChildren(
    shape("path", { ...stroke, d: `M0 0H${COLUMNS}`, stroke: "var(--line)" }),
    shape("polyline", { ...stroke, points: points.join(" "), stroke: "var(--ink)", "stroke-width": 3 }),
  );
}

/** @param {PointerEvent} event */
function trace(event) {
  const box = sketch.getBoundingClientRect();
  const clamp = (/** @type {number} */ share) => Math.min(1, Math.max(0, share));
  const column = Math.round(COLUMNS * clamp((event.clientX - box.left) / box.width));
  const y = 1 - 2 * clamp((event.clientY - box.top) / box.height);
  const [fromColumn, fromY] = last ?? [column, y];
  const span = Math.abs(column - fromColumn);
  for (let step = 0; step <= span; step++) {
    heights.set(fromColumn + Math.sign(column - fromColumn) * step, span ? fromY + ((y - fromY) * step) / span : y);
  }
  last = [column, y];
  paint();
}

function finish() {
  last = null;
  if (heights.size < 3) return;
  const columns = [...heights.keys()].sort((a, b) => a - b);
  const points = {
    x: columns.map((column) => column / COLUMNS),
    y: columns.map((column) => Number(heights.get(column)?.toFixed(3))),
  };
  update(reconciled(state, { points, as: "curve", names: ["x", ""], view: "" }));
}

export function showDrawing() {
  byId("caption").textContent =
    "Draw a curve from left to right. It is fitted when you let go. Without a pointer, load points as a curve instead.";
  rebuild(byId("view-controls"), "drawing", () => {
    heights.clear();
    paint();
    return [button("Cancel", () => update({ view: "" }))];
  });
}

sketch.setAttribute("viewBox", `0 -1 ${COLUMNS} 2`);
sketch.setAttribute("preserveAspectRatio", "none");
sketch.onpointerdown = (event) => {
  sketch.setPointerCapture(event.pointerId);
  trace(event);
};
sketch.onpointermove = (event) => last && trace(event);
sketch.onpointerup = sketch.onpointercancel = finish;
