/** The one module that calls Plotly. */

import { colour, margins, scale } from "./style.js";

/** @typedef {Record<string, unknown>} Trace */
/** @typedef {Record<string, unknown>} Layout */
/**
 * @type {{react: (element: HTMLElement, traces: Trace[], layout: Layout, config: object) => Promise<unknown>,
 *   toImage: (element: HTMLElement, options: object) => Promise<string>,
 *   Plots: {resize: (element: HTMLElement) => Promise<unknown>}}}
 */
const Plotly = Reflect.get(globalThis, "Plotly");

/** In pixels, for exporting a plot that is hidden and so has no size. */
const HIDDEN_PLOT_SIZE = { width: 800, height: 500 };
/** Empirical: sharp enough to print. */
const PNG_SCALE = 2.5;
/** The plots that already follow their element's size. @type {Set<HTMLElement>} */
const drawn = new Set();

/**
 * @param {HTMLElement} element @param {string} summary For those who cannot see the plot.
 * @param {Trace[]} traces @param {Layout} layout
 */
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
  const size = {
    width: element.offsetWidth || HIDDEN_PLOT_SIZE.width,
    height: element.offsetHeight || HIDDEN_PLOT_SIZE.height,
  };
  return Plotly.toImage(element, { format, ...size, scale: format === "png" ? PNG_SCALE : 1 });
}
