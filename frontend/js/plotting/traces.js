/** Lines, dots and regions in Plotly's terms. A trace's role sets its colour and its dash, the same in every plot. */

/** @import {Role} from "../api/types.js" */
/** @import {Trace} from "./plotly.js" */
import { colour, scale } from "./style.js";

const DASHES = { target: "dash", network: "solid", error: "solid", theory: "dashdot", other: "solid", another: "dot" };

/**
 * A trace with an empty name stays out of the legend.
 * @param {string} name @param {Role} role @param {unknown[]} x @param {unknown[]} y
 * @param {Trace & {width?: number, dash?: string}} more
 */
export function line(name, role, x, y, { width = 2.2, dash = DASHES[role], ...more } = {}) {
  const look = { color: colour(role), width: width * scale() ** 2, dash, simplify: false };
  return { type: "scatter", mode: "lines", name, showlegend: Boolean(name), x, y, meta: role, line: look, ...more };
}

/**
 * @param {string} name @param {Role} role @param {unknown[]} x @param {unknown[]} y
 * @param {Trace & {size?: number, symbol?: string}} more
 */
export function dots(name, role, x, y, { size = 6, symbol = "circle", ...more } = {}) {
  const marker = {
    color: colour(role),
    size: size * scale(),
    symbol,
    line: { width: symbol.endsWith("open") ? 1.6 * scale() : 0 },
  };
  return { type: "scatter", mode: "markers", name, showlegend: Boolean(name), x, y, meta: role, marker, ...more };
}

/**
 * A shaded region inside the closed outline x, y.
 * @param {string} name @param {Role} role @param {unknown[]} x @param {unknown[]} y @param {Trace} more
 */
export function region(name, role, x, y, more = {}) {
  return line(name, role, x, y, {
    width: 0,
    fill: "toself",
    fillcolor: colour(role, 0.17),
    hoverinfo: "skip",
    ...more,
  });
}
