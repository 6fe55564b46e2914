/** Where each panel goes. Sizes are worked out in pixels, so that the map is square and can be pointed at. */

/** @import {Layout, Trace} from "../../plotting/plotly.js" */
import { colour, scale } from "../../plotting/style.js";

/** @typedef {{left: number, top: number, width: number, height: number}} Box In pixels, from the plot's top left. */
/** @typedef {{traces: Trace[], layout: Layout, annotations: object[]}} Panel */

// All of these are empirical, and in pixels at the usual size of type.
/** The room round the map, for its heading, its colour bar and its ticks. */
const AROUND_MAP = { left: 46, right: 14, top: 56, bottom: 34 };
const LEAST_PARITY_HEIGHT = 105;
/** The map's column, as a share of the plot's width. */
const MAP_SHARES = { small: 0.43, large: 0.57 };
/** A plot this many times as tall as it is wide has its panels one above another. */
const STACKED_FROM = 1.25;
/** So has a plot narrower than this, as on a phone, if it is no wider than it is tall. */
export const NARROW = 430;

/** @param {Box} box @param {{left: number, right: number, top: number, bottom: number}} room @returns {Box} */
export function inset(box, room) {
  const [left, right, top, bottom] = [room.left, room.right, room.top, room.bottom].map((each) => each * scale());
  const [width, height] = [box.width - left - right, box.height - top - bottom].map((each) => Math.max(each, 10));
  return { left: box.left + left, top: box.top + top, width, height };
}

export class Places {
  /** For the surface, or the cut. @type {Box} */
  main;
  /** The map's own square. @type {Box | null} */
  map = null;
  /** For f against g, if there is room. @type {Box | null} */
  parity = null;

  /**
   * @param {number} width @param {number} whole The plot's height. @param {"none" | "small" | "large"} mapSize
   * @param {number} reserved The share of the height that is left free at the foot.
   */
  constructor(width, whole, mapSize, reserved = 0) {
    this.width = width;
    this.height = whole;
    const height = (1 - reserved) * whole;
    this.main = { left: 0, top: 0, width, height };
    if (mapSize === "none") return;
    const stacked = height > (width < NARROW * scale() ? 1 : STACKED_FROM) * width;
    const [across, down] = [AROUND_MAP.left + AROUND_MAP.right, AROUND_MAP.top + AROUND_MAP.bottom].map(
      (room) => room * scale(),
    );
    const [top, least] = [stacked ? 0.4 * height : 0, LEAST_PARITY_HEIGHT * scale()];
    const withParity = mapSize === "small" && !reserved && height - top > 3.2 * least;
    const widest = (stacked ? 1 : MAP_SHARES[mapSize]) * width - across;
    const side = Math.max(40, Math.min(widest, height - top - down - (withParity ? least : 0)));
    const column = { left: (width - side - across) / (stacked ? 2 : 1), width: side + across };
    this.main = { left: 0, top: 0, width: stacked ? width : column.left, height: top || height };
    const spare = height - top - side - down;
    this.map = inset({ ...column, top: top + (withParity ? 0 : spare / 2), height: side + down }, AROUND_MAP);
    if (withParity) this.parity = { ...column, top: height - spare, height: spare };
  }

  /** A box as Plotly's shares of the whole plot. @param {Box} box */
  domain({ left, top, width, height }) {
    const share = (/** @type {number} */ value) => Math.min(1, Math.max(0, value));
    return {
      x: [left, left + width].map((x) => share(x / this.width)),
      y: [top + height, top].map((y) => share(1 - y / this.height)),
    };
  }

  /** Text that hangs from a point. @param {string} text @param {number} left @param {number} top */
  label(text, left, top, size = 13) {
    const place = { xref: "paper", yref: "paper", x: left / this.width, y: 1 - top / this.height };
    const font = { color: colour("ink"), size: size * scale() };
    return { text, ...place, xanchor: "left", yanchor: "top", align: "left", showarrow: false, borderpad: 0, font };
  }
}

/** Text in a role's colour, for a heading that serves as a legend. @param {string} text @param {Parameters<typeof colour>[0]} role */
export const inColour = (text, role) => `<span style="color:${colour(role)}"><b>${text}</b></span>`;
