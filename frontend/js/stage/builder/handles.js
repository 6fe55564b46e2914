/** A handle for each node, on a strip beneath the plot. Across is the node's place, and up is its outer weight. */

/** @import {HandBuilt} from "../../state/settings.js" */
import { clamp } from "../../numbers/ranges.js";
import { byId, svg } from "../../page/dom.js";
import { litNode, nodeUnder } from "../lighting.js";

const RADIUS_PX = 12;
/** The strip reaches this many times the largest outer weight, so that it too can be dragged further. Empirical. */
const HEADROOM = 1.2;

export class Handles {
  element = svg("svg", {
    id: "handles",
    role: "img",
    color: "var(--network)",
    "aria-label": "A handle for each node. The table of weights does the same by keyboard.",
  });
  /** The node that is being dragged. @type {number | null} */
  held = null;
  /** The x at the strip's two ends. */
  #range = [0, 1];
  /** The outer weight at the strip's top. */
  #tallest = 1;

  /** @param {(node: number, position: number, height: number) => void} onMove @param {() => void} onRelease */
  constructor(onMove, onRelease) {
    const { element } = this;
    element.onpointerdown = (event) => {
      const node = nodeUnder(event.target);
      if (node === null) return;
      this.held = node;
      element.setPointerCapture(event.pointerId);
    };
    element.onpointermove = (event) => {
      if (this.held === null) return;
      const [{ left, right, middle, reach }, box] = [this.#bounds(), element.getBoundingClientRect()];
      const along = clamp((event.clientX - box.left - left) / (right - left), 0, 1);
      onMove(
        this.held,
        this.#range[0] + along * (this.#range[1] - this.#range[0]),
        (this.#tallest * (middle - event.clientY + box.top)) / reach,
      );
    };
    element.onpointerup = element.onpointercancel = () => {
      this.held = null;
      onRelease();
    };
  }

  /** Where a handle's centre may go, in pixels. `reach` is how far above or below the middle. */
  #bounds() {
    const { left, height } = this.element.getBoundingClientRect();
    // The plot's margin grows with its labels, so the handles line up with the area that it really has.
    const area = (byId("plot").querySelector(".nsewdrag") ?? this.element).getBoundingClientRect();
    return { left: area.left - left, right: area.right - left, middle: height / 2, reach: height / 2 - RADIUS_PX - 1 };
  }

  /**
   * @param {HandBuilt} hand @param {number[]} range The range of the plot's x axis.
   * @param {number} usual An outer weight that would make a visible difference.
   */
  show({ w, b, a }, range, usual) {
    this.#range = range;
    if (this.held === null) this.#tallest = Math.max(usual, HEADROOM * Math.max(...a.map(Math.abs)));
    const { left, right, middle, reach } = this.#bounds();
    const handles = w.map((weight, j) => {
      const along = clamp((-b[j] / weight - range[0]) / (range[1] - range[0]) || 0, 0, 1);
      const [x, y] = [left + along * (right - left), middle - reach * clamp(a[j] / this.#tallest, -1, 1)];
      return svg(
        "g",
        { "data-node": j, class: j === litNode() ? "lit" : "" },
        svg("path", { d: `M${x} ${middle}V${y}`, stroke: "currentColor", "stroke-width": 2 }),
        svg("circle", { cx: x, cy: y, r: RADIUS_PX, fill: "currentColor" }),
        svg(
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
      svg("path", { d: `M${left} ${middle}H${right}`, stroke: "var(--edge)" }),
      svg(
        "text",
        { x: 2, y: middle, fill: "var(--soft)", "dominant-baseline": "central", "font-size": "0.86rem" },
        "drag",
      ),
      ...handles,
    );
  }
}
