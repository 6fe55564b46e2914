/** Drawing a target with mouse, finger or pen. Going over a stretch again replaces it. */

/** @import {State} from "../state/settings.js" */
import { choose } from "../controls/choose.js";
import { clamp } from "../numbers/ranges.js";
import { button, byId, rebuild, svg } from "../page/dom.js";
import { store } from "../state/store.js";

/** The pad is divided into this many steps across, and the curve has one height at each. */
const COLUMNS = 100;
/** A shorter stroke is taken for a stray click. Empirical. */
const FEWEST_COLUMNS = 3;
const pad = byId("sketch", SVGSVGElement);

/** The heights of the target by column, if it is a curve that the pad can hold. @param {State} state */
function drawingIn({ points, as }) {
  const columns = as === "curve" && points ? points.x.map((x) => Number((Number(x) * COLUMNS).toFixed(9))) : [];
  const heights = new Map(columns.map((column, index) => [column, Number(points?.y[index])]));
  const fits = [...heights].every(([at, y]) => Number.isInteger(at) && at >= 0 && at <= COLUMNS && Math.abs(y) <= 1);
  return fits ? heights : new Map();
}

export class SketchPad {
  /** The height in each column, from −1 to 1. @type {Map<number, number>} */
  #heights = new Map();
  /** The pointer's last column and height, while it is down. @type {number[] | null} */
  #last = null;
  /** The heights before the present stroke, and the columns that it has crossed. */
  #stroke = { before: new Map(), columns: new Set() };

  constructor() {
    pad.setAttribute("viewBox", `0 -1 ${COLUMNS} 2`);
    pad.setAttribute("preserveAspectRatio", "none");
    pad.onpointerdown = (event) => {
      pad.setPointerCapture(event.pointerId);
      this.#stroke = { before: new Map(this.#heights), columns: new Set() };
      this.#follow(event);
    };
    pad.onpointermove = (event) => this.#last && this.#follow(event);
    pad.onpointerup = pad.onpointercancel = () => this.#last && this.#finish();
  }

  /** The pad opens on the last drawing, so that it can be touched up. */
  show() {
    rebuild(byId("view-controls"), "drawing", () => {
      this.#startFrom(drawingIn(store.state));
      const clear = this.#heights.size ? [button("Clear the pad", () => this.#startFrom(new Map()))] : [];
      return [...clear, button("Cancel", () => store.update({ view: "" }))];
    });
  }

  /** @param {Map<number, number>} heights */
  #startFrom(heights) {
    this.#heights = heights;
    byId("caption").textContent = heights.size
      ? "Draw over a stretch to change it, or clear the pad. The curve is fitted when you let go."
      : "Draw a curve from left to right. It is fitted when you let go. Without a pointer, load points as a curve instead.";
    this.#paint();
  }

  #paint() {
    const points = [...this.#heights].sort(([a], [b]) => a - b).map(([column, y]) => `${column},${-y}`);
    const stroke = { fill: "none", "vector-effect": "non-scaling-stroke", "stroke-linejoin": "round" };
    pad.replaceChildren(
      svg("path", { ...stroke, d: `M0 0H${COLUMNS}`, stroke: "var(--line)" }),
      svg("polyline", { ...stroke, points: points.join(" "), stroke: "var(--ink)", "stroke-width": 3 }),
    );
  }

  /** Extend the curve to the pointer, in a straight line across any columns it skipped. @param {PointerEvent} event */
  #follow(event) {
    const box = pad.getBoundingClientRect();
    const column = Math.round(COLUMNS * clamp((event.clientX - box.left) / box.width, 0, 1));
    const y = 1 - 2 * clamp((event.clientY - box.top) / box.height, 0, 1);
    const [fromColumn, fromY] = this.#last ?? [column, y];
    const span = Math.abs(column - fromColumn);
    for (let step = 0; step <= span; step++) {
      const at = fromColumn + Math.sign(column - fromColumn) * step;
      this.#heights.set(at, span ? fromY + ((y - fromY) * step) / span : y);
      this.#stroke.columns.add(at);
    }
    this.#last = [column, y];
    this.#paint();
  }

  #finish() {
    this.#last = null;
    if (this.#stroke.columns.size < FEWEST_COLUMNS) return this.#startFrom(this.#stroke.before);
    const columns = [...this.#heights.keys()].sort((a, b) => a - b);
    const points = {
      x: columns.map((column) => column / COLUMNS),
      y: columns.map((column) => Number(this.#heights.get(column)?.toFixed(3))),
    };
    choose({ points, as: "curve", names: ["x", ""], view: "" });
  }
}
