/** The one module that calls Plotly, and the look that all plots share. */

import { about } from "./numbers.js";

/** @import {Role} from "./types.js" */
/** @typedef {Record<string, unknown>} Trace */
/** @typedef {Record<string, unknown>} Layout */
/**
 * @type {{react: (element: HTMLElement, traces: Trace[], layout: Layout, config: object) => Promise<unknown>,
 *   toImage: (element: HTMLElement, options: object) => Promise<string>,
 *   Plots: {resize: (element: HTMLElement) => Promise<unknown>}}}
 */
const Plotly = Reflect.get(globalThis, "Plotly");

const DASHES = { target: "dash", network: "solid", error: "solid", theory: "dashdot", other: "solid", another: "dot" };
/** @type {Set<HTMLElement>} */
const drawn = new Set();

/** @param {Role | "ink" | "soft" | "line" | "card"} name @param {number} opacity */
export function colour(name, opacity = 1) {
  const hex = getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
  return `rgba(${[1, 3, 5].map((at) => Number.parseInt(hex.slice(at, at + 2), 16))},${opacity})`;
}

/** How much larger than usual type and lines are. */
export const scale = () => Number.parseFloat(getComputedStyle(document.documentElement).fontSize) / 14;

/** Plotly reads a subset of HTML in its labels, so users' text must pass through here. @param {string} text */
export const asText = (text) => text.replace(/[&<>%]/g, (sign) => `&#${sign.charCodeAt(0)};`);

/** @param {string} name @param {Role} role @param {unknown[]} x @param {unknown[]} y @param {Trace & {width?: number, dash?: string}} more */
export function line(name, role, x, y, { width = 2.2, dash = DASHES[role], ...more } = {}) {
  const look = { color: colour(role), width: width * scale() ** 2, dash, simplify: false };
  return { type: "scatter", mode: "lines", name, showlegend: Boolean(name), x, y, line: look, ...more };
}

/** @param {string} name @param {Role} role @param {unknown[]} x @param {unknown[]} y @param {Trace & {size?: number, symbol?: string}} more */
export function dots(name, role, x, y, { size = 6, symbol = "circle", ...more } = {}) {
  const marker = {
    color: colour(role),
    size: size * scale(),
    symbol,
    line: { width: symbol.endsWith("open") ? 1.6 * scale() : 0 },
  };
  return { type: "scatter", mode: "markers", name, showlegend: Boolean(name), x, y, marker, ...more };
}

/** A shaded region inside the closed outline x, y. @param {string} name @param {Role} role @param {unknown[]} x @param {unknown[]} y @param {Trace} more */
export function region(name, role, x, y, more = {}) {
  return line(name, role, x, y, {
    width: 0,
    fill: "toself",
    fillcolor: colour(role, 0.17),
    hoverinfo: "skip",
    ...more,
  });
}

/** @param {string} title @param {Layout} more */
export function axis(title, more = {}) {
  return {
    title: { text: title, standoff: 5 },
    gridcolor: colour("line", 0.7),
    zerolinecolor: colour("other", 0.55),
    exponentformat: "power",
    hoverformat: ".5~g",
    nticks: 7,
    ...more,
  };
}

/**
 * A logarithmic axis with about `most` labels: powers of ten, or on a short range 2 and 5 as well.
 * @param {string} title @param {number[]} range @param {Layout} more
 */
export function logAxis(title, range, more = {}, most = 6) {
  const [low, high] = range.map(Math.log10);
  const [stride, leads] = [Math.ceil((high - low) / most), high - low < most / 3 ? [1, 2, 5] : [1]];
  const powers = Array.from({ length: most + 2 }, (_, i) => stride * (Math.floor(low / stride) + i));
  const tickvals = powers.flatMap((power) => leads.map((lead) => Number(`${lead}e${power}`)));
  const ticktext = tickvals.map((value) => about(value).replace(/^1×/, ""));
  return { ...axis(title), type: "log", range: [low, high], tickvals, ticktext, automargin: true, ...more };
}

/** The margins of a stage plot, in pixels. What is drawn beneath it can line up with them. */
export const margins = () => ({ l: 64 * scale(), r: 12, t: 28 * scale(), b: 38 * scale() });

/** @param {HTMLElement} element @param {string} summary For those who cannot see it. @param {Trace[]} traces @param {Layout} layout */
export function draw(element, summary, traces, layout) {
  element.ariaLabel = summary;
  if (!drawn.has(element)) {
    new ResizeObserver(() => element.offsetHeight && Plotly.Plots.resize(element).catch(() => {})).observe(element);
  }
  drawn.add(element);
  const font = { family: getComputedStyle(document.body).fontFamily, size: 12 * scale(), color: colour("soft") };
  const look = {
    font,
    paper_bgcolor: colour("card"),
    plot_bgcolor: colour("card"),
    margin: margins(),
    showlegend: true,
    legend: {
      orientation: "h",
      x: 0,
      y: 1,
      yanchor: "bottom",
      traceorder: "normal",
      font: { color: colour("ink") },
      itemwidth: 30,
    },
    hovermode: "closest",
    // On a touch screen, a drag should scroll the page.
    dragmode: matchMedia("(pointer: coarse)").matches ? false : "zoom",
  };
  const config = { displayModeBar: false, showSendToCloud: false, showTips: false, doubleClick: "reset" };
  return Plotly.react(element, traces, { ...look, ...layout }, config);
}

/** @param {HTMLElement} element A plot that has been drawn. @param {(x: number) => void} listener */
export function onClick(element, listener) {
  Reflect.get(element, "on").call(element, "plotly_click", (/** @type {{points: {x: number}[]}} */ event) =>
    listener(event.points[0].x),
  );
}

/** @param {HTMLElement} element @param {"png" | "svg"} format */
export function imageOf(element, format) {
  const size = { width: element.offsetWidth || 800, height: element.offsetHeight || 500 };
  return Plotly.toImage(element, { format, ...size, scale: format === "png" ? 2.5 : 1 });
}
