/** Two drawings of one hidden layer: its wiring, and a handle for each node to drag. */

/** @import {HandBuilt} from "../properties.js" */
import { shape } from "../dom.js";
import { margins } from "../plot.js";

/** @param {HandBuilt} hand */
export function wiring({ w, a }) {
  const [width, height] = [320, Math.max(110, Math.min(200, 26 * w.length))];
  const radius = Math.min(10, height / w.length / 2 - 0.5);
  const wire = (
    /** @type {number} */ x,
    /** @type {number} */ y,
    /** @type {number} */ weight,
    /** @type {number[]} */ all,
  ) =>
    shape("path", {
      d: `M${x} ${height / 2}C${(x + width / 2) / 2} ${height / 2} ${(x + width / 2) / 2} ${y} ${width / 2} ${y}`,
      fill: "none",
      stroke: "currentColor",
      "stroke-width": 0.6 + (3 * Math.abs(weight)) / (Math.max(...all.map(Math.abs)) || 1),
      "stroke-dasharray": weight < 0 ? "5 3" : "none",
    });
  const disc = (
    /** @type {number} */ x,
    /** @type {number} */ y,
    /** @type {number} */ r,
    /** @type {string} */ label,
  ) => [
    shape("circle", { cx: x, cy: y, r, fill: "var(--card)", stroke: "currentColor", "stroke-width": 2 }),
    shape(
      "text",
      { x, y, fill: "var(--ink)", "font-size": 1.15 * r, "text-anchor": "middle", "dominant-baseline": "central" },
      r > 5 ? label : "",
    ),
  ];
  const nodes = w.map((weight, j) => {
    const y = (height * (j + 0.5)) / w.length;
    return shape(
      "g",
      { "data-node": j },
      wire(20, y, weight, w),
      wire(width - 20, y, a[j], a),
      ...disc(width / 2, y, radius, String(j + 1)),
    );
  });
  const label = `The input x feeds ${w.length} hidden nodes, which add up to f. Thick wires are large weights, and dashed ones are negative.`;
  const frame = {
    id: "diagram",
    viewBox: `0 0 ${width} ${height}`,
    role: "img",
    "aria-label": label,
    color: "var(--network)",
  };
  return shape("svg", frame, ...nodes, ...disc(20, height / 2, 13, "x"), ...disc(width - 20, height / 2, 13, "f"));
}

/** A strip that lines up with the plot above it: across is a node's position, and up is its outer weight. */
export class Handles {
  element = shape("svg", {
    id: "handles",
    role: "img",
    color: "var(--network)",
    "aria-label": "A handle for each node. The table of weights does the same by keyboard.",
  });
  /** @type {number | null} */
  held = null;
  range = [0, 1];
  tallest = 1;

  /** @param {(node: number, position: number, height: number) => void} onMove @param {() => void} onRelease */
  constructor(onMove, onRelease) {
    const { element } = this;
    element.onpointerdown = (event) => {
      const node = event.target instanceof Element && event.target.closest("[data-node]")?.getAttribute("data-node");
      if (!node) return;
      this.held = Number(node);
      element.setPointerCapture(event.pointerId);
    };
    element.onpointermove = (event) => {
      if (this.held === null) return;
      const [{ left, right, middle, reach }, box] = [this.#frame(), element.getBoundingClientRect()];
      const along = Math.min(1, Math.max(0, (event.clientX - box.left - left) / (right - left)));
      onMove(
        this.held,
        this.range[0] + along * (this.range[1] - this.range[0]),
        (this.tallest * (middle - event.clientY + box.top)) / reach,
      );
    };
    element.onpointerup = element.onpointercancel = () => {
      this.held = null;
      onRelease();
    };
  }

  #frame() {
    const [{ width, height }, { l, r }] = [this.element.getBoundingClientRect(), margins()];
    return { left: l, right: width - r, middle: height / 2, reach: height / 2 - 13 };
  }

  /** @param {HandBuilt} hand @param {number[]} range @param {number} usual A weight that would make a visible difference. */
  show({ w, b, a }, range, usual) {
    this.range = range;
    if (this.held === null) this.tallest = Math.max(usual, 1.2 * Math.max(...a.map(Math.abs)));
    const { left, right, middle, reach } = this.#frame();
    const handles = w.map((weight, j) => {
      const along = Math.min(1, Math.max(0, (-b[j] / weight - range[0]) / (range[1] - range[0]) || 0));
      const [x, y] = [left + along * (right - left), middle - reach * Math.min(1, Math.max(-1, a[j] / this.tallest))];
      return shape(
        "g",
        { "data-node": j },
        shape("path", { d: `M${x} ${middle}V${y}`, stroke: "currentColor", "stroke-width": 2 }),
        shape("circle", { cx: x, cy: y, r: 12, fill: "currentColor" }),
        shape(
          "text",
          {
            x,
            y,
            fill: "var(--card)",
            "font-size": 12,
            "font-weight": 700,
            "text-anchor": "middle",
            "dominant-baseline": "central",
          },
          String(j + 1),
        ),
      );
    });
    this.element.replaceChildren(
      shape("path", { d: `M${left} ${middle}H${right}`, stroke: "var(--edge)" }),
      shape(
        "text",
        { x: 2, y: middle, fill: "var(--soft)", "dominant-baseline": "central", "font-size": "0.86rem" },
        "drag",
      ),
      ...handles,
    );
  }
}
