/** The one module that calls Plotly. */

import { colour, fontFamily, margins, scale } from "./style.js";

/** @typedef {Record<string, unknown>} Trace */
/** @typedef {Record<string, unknown>} Layout */
/** @typedef {{traces: Trace[], layout: Layout, width: number, height: number}} Figure Its size is in pixels. */
/**
 * @type {{react: (element: HTMLElement, traces: Trace[], layout: Layout, config: object) => Promise<unknown>,
 *   animate: (element: HTMLElement, frame: object, options: object) => Promise<unknown>,
 *   relayout: (element: HTMLElement, changes: Layout) => Promise<unknown>,
 *   toImage: (element: HTMLElement, options: object) => Promise<string>,
 *   Plots: {resize: (element: HTMLElement) => Promise<unknown>}}}
 */
const Plotly = Reflect.get(globalThis, "Plotly");

/** In pixels, for exporting a plot that is hidden and so has no size. */
const HIDDEN_PLOT_SIZE = { width: 800, height: 500 };
/** Empirical: sharp enough to print. */
const PNG_SCALE = 2.5;
/** In pixels at the usual size of type. Empirical. */
const SHORT_PLOT = 290;
const CONFIG = { displayModeBar: false, showSendToCloud: false, showTips: false, doubleClick: false };

/** @typedef {{eye: {x: number, y: number, z: number}}} Camera */

/**
 * What each plot was last drawn from.
 * @type {Map<HTMLElement, {traces: Trace[], layout: Layout}>}
 */
const drawn = new Map();

/**
 * What the user has done to each plot since its `uirevision` changed. Plotly itself keeps the zoom and the hidden traces
 * until one of the two counts changes. `camera` is where the user has put it.
 * @typedef {{zooms: number, legends: number, zoomed: boolean, restyled: boolean, camera: Camera | null}} Adjustments
 * @type {Map<HTMLElement, Adjustments>}
 */
const adjustments = new Map();
/** @type {(() => void)[]} */
const adjustmentListeners = [];

/** @param {HTMLElement} element @returns {Adjustments} */
const adjustmentsOf = (element) =>
  adjustments.get(element) ?? { zooms: 0, legends: 0, zoomed: false, restyled: false, camera: null };

/** @param {HTMLElement} element @param {Partial<Adjustments>} changes */
function adjust(element, changes) {
  adjustments.set(element, { ...adjustmentsOf(element), ...changes });
  for (const listener of adjustmentListeners) listener();
}

/** It is also called when a plot begins to show something else. @param {() => void} listener */
export const onAdjusted = (listener) => adjustmentListeners.push(listener);

/** Whether the user has zoomed or turned the plot, or hidden a trace. @param {HTMLElement} element */
export const isAdjusted = (element) => adjustmentsOf(element).zoomed || adjustmentsOf(element).restyled;

/** Each plot's height. Asking the element would lay the page out in the middle of a redraw. @type {Map<HTMLElement, number>} */
const heights = new Map();

/** All that a plot holds but its marker's place, as text. @type {Map<HTMLElement, string>} */
const backdrops = new Map();
const AT_ONCE = { mode: "immediate", transition: { duration: 0 }, frame: { duration: 0, redraw: false } };

/**
 * Plotly remembers which traces the user has hidden by their `uid`, and otherwise by their place in the list.
 * A name's numbers change from one fit to the next, so only its letters count.
 * @param {Trace[]} traces
 */
function identified(traces) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  return traces.map((trace) => {
    const letters = `${trace.type}${trace.name ?? ""}${trace.yaxis ?? ""}`.replace(/[^a-z]/gi, "");
    counts.set(letters, (counts.get(letters) ?? 0) + 1);
    return { uid: `${letters}${counts.get(letters)}`, ...trace };
  });
}

/** @typedef {(traces: Trace[], layout: Layout) => Trace[]} Emphasis It returns the same list if it has nothing to change. */
/** @type {Map<HTMLElement, Emphasis>} */
const emphases = new Map();
/** The plots in which something stands out at present. @type {Set<HTMLElement>} */
const showingEmphasis = new Set();

/** @param {HTMLElement} element @param {Trace[]} traces */
const emphasised = (element, traces) => emphases.get(element)?.(traces, drawn.get(element)?.layout ?? {}) ?? traces;

/** Pass a plot's traces through `emphasis` whenever it is drawn, or stop. @param {HTMLElement} element @param {Emphasis | null} emphasis */
export function emphasise(element, emphasis) {
  const traces = drawn.get(element)?.traces ?? [];
  if (emphasis) emphases.set(element, emphasis);
  else emphases.delete(element);
  const isChanged = showingEmphasis.has(element) || emphasised(element, traces) !== traces;
  if (drawn.has(element) && element.offsetHeight && isChanged) react(element);
}

/** @param {HTMLElement} element */
function react(element) {
  const [{ traces = [], layout = {} } = {}, { zooms, legends, camera }] = [drawn.get(element), adjustmentsOf(element)];
  // Plotly writes the user's zoom into the layout, so it gets a copy. Hidden traces outlast a reset of the zoom.
  const copy = structuredClone(layout);
  for (const part of /** @type {Layout[]} */ ([copy, copy.yaxis])) if (part?.uirevision) part.uirevision += ` ${zooms}`;
  if (layout.uirevision)
    copy.legend = { .../** @type {object} */ (copy.legend), uirevision: `${layout.uirevision} ${legends}` };
  if (camera && copy.scene) Object.assign(copy.scene, { camera: structuredClone(camera) });
  const shown = emphasised(element, traces);
  if (shown === traces) showingEmphasis.delete(element);
  else showingEmphasis.add(element);
  return Plotly.react(element, identified(shown), copy, CONFIG);
}

/** Plotly's own double-click returns to the axes of the first plot in the element. @param {HTMLElement} element */
export function resetZoom(element) {
  adjust(element, { zooms: adjustmentsOf(element).zooms + 1, zoomed: false, camera: null });
  // Plotly may still be handling a click.
  setTimeout(() => element.offsetHeight && react(element));
}

/** Undo every zoom and turn, and bring back every hidden trace. */
export function restorePlots() {
  for (const element of [...drawn.keys()].filter(isAdjusted)) {
    adjust(element, { legends: adjustmentsOf(element).legends + 1, restyled: false });
    resetZoom(element);
  }
}

/** Nothing if the plot has no surface. @param {HTMLElement} element @returns {Camera | undefined} */
export function cameraIn(element) {
  const scene = /** @type {{camera: Camera} | undefined} */ (drawn.get(element)?.layout.scene);
  return scene && (adjustmentsOf(element).camera ?? scene.camera);
}

/** @param {HTMLElement} element @param {Camera} camera */
export function setCamera(element, camera) {
  adjust(element, { zoomed: true, camera });
  react(element);
}

/**
 * Where the pointer is in one panel, as x and as shares of its sides. Null if it is over `slack` pixels above or below.
 * @param {HTMLElement} element @param {string} yAxis Such as "y3". The panel has the first x axis. @param {MouseEvent} event
 */
export function pointIn(element, yAxis, { clientX, clientY }, slack = 0) {
  const box = element.querySelector(`.nsewdrag[data-subplot="x${yAxis}"]`)?.getBoundingClientRect();
  if (!box || clientX < box.left || clientX > box.right || clientY < box.top - slack || clientY > box.bottom + slack)
    return null;
  const [left, right] = Reflect.get(element, "layout").xaxis.range;
  const shares = [(clientX - box.left) / box.width, (box.bottom - clientY) / box.height];
  return { x: left + shares[0] * (right - left), xPerPixel: (right - left) / box.width, shares, width: box.width };
}

/** @param {HTMLElement} element */
async function resize(element) {
  await Plotly.Plots.resize(element);
  // A legend that now has fewer rows is placed by the old margin, over the curves, until it is drawn again.
  const { showlegend, legend } = Reflect.get(element, "layout");
  if (showlegend) await Plotly.relayout(element, { "legend.y": legend.y });
}

/** @param {HTMLElement} element */
function watch(element) {
  let size = `${element.offsetWidth} ${element.offsetHeight}`;
  new ResizeObserver(() => {
    const before = size;
    heights.set(element, element.offsetHeight);
    size = `${element.offsetWidth} ${element.offsetHeight}`;
    if (element.offsetHeight && size !== before) resize(element).catch(() => {});
  }).observe(element);
  const on = Reflect.get(element, "on").bind(element);
  on("plotly_doubleclick", () => resetZoom(element));
  on("plotly_restyle", () => adjust(element, { restyled: true }));
  on("plotly_relayout", (/** @type {Layout} */ changes) => {
    const camera = /** @type {Camera | undefined} */ (changes["scene.camera"]);
    if (camera) adjust(element, { zoomed: true, camera });
    else if (Object.keys(changes).some((name) => name.includes("range"))) adjust(element, { zoomed: true });
  });
}

/**
 * @param {HTMLElement} element @param {string} summary For those who cannot see the plot.
 * @param {Trace[]} traces @param {Layout} layout
 */
export function draw(element, summary, traces, layout) {
  element.ariaLabel = summary;
  const font = { family: fontFamily(), size: 12 * scale(), color: colour("soft") };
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
      bgcolor: colour("card", 0),
      traceorder: "normal",
      font: { color: colour("ink") },
      itemwidth: 30,
    },
    hovermode: "closest",
    // On a touch screen, a drag should scroll the page.
    dragmode: matchMedia("(pointer: coarse)").matches ? false : "zoom",
  };
  const before = drawn.get(element);
  drawn.set(element, { traces, layout: { ...look, ...layout } });
  const isNew = before?.layout.uirevision !== layout.uirevision;
  if (isNew) adjustments.set(element, { ...adjustmentsOf(element), zoomed: false, restyled: false, camera: null });
  const drawing = react(element);
  if (isNew || Boolean(before?.layout.scene) !== Boolean(layout.scene)) adjust(element, {});
  if (!before) watch(element);
  return drawing;
}

/**
 * As `draw`, for a small plot whose last trace is a marker. If only that has moved, the rest is left as it is.
 * @param {HTMLElement} element @param {string} summary @param {Trace[]} traces @param {Layout} layout
 */
export function drawWithMarker(element, summary, traces, layout) {
  const { x, y, ...look } = traces[traces.length - 1];
  const [rest, plot] = [JSON.stringify([traces.slice(0, -1), look, layout]), drawn.get(element)];
  const onlyMoved = backdrops.get(element) === rest;
  backdrops.set(element, rest);
  if (!plot || !onlyMoved) return draw(element, summary, traces, layout);
  plot.traces = traces;
  // Plotly rejects a move that a later one overtakes.
  return Plotly.animate(element, { data: [{ x, y }], traces: [traces.length - 1] }, AT_ONCE).catch(() => {});
}

/** @param {HTMLElement} element A plot that has been drawn. @param {(x: number) => void} listener */
export function onClick(element, listener) {
  Reflect.get(element, "on").call(element, "plotly_click", (/** @type {{points: {x: number}[]}} */ event) =>
    listener(event.points[0].x),
  );
}

/** Whether its small panels have no room for three labels. @param {HTMLElement} element */
export const isShort = (element) => (heights.get(element) ?? element.offsetHeight) < SHORT_PLOT * scale();

/** It changes whenever the element is drawn from something new. @param {HTMLElement} element @returns {unknown} */
export const versionOf = (element) => drawn.get(element);

/**
 * A plot as it stands, with the user's zoom, camera and hidden traces.
 * @param {HTMLElement} element @returns {Figure}
 */
export function figureIn(element) {
  if (!drawn.has(element)) throw new Error("This plot has not been drawn yet.");
  return {
    traces: Reflect.get(element, "data"),
    layout: Reflect.get(element, "layout"),
    width: element.offsetWidth || HIDDEN_PLOT_SIZE.width,
    height: element.offsetHeight || HIDDEN_PLOT_SIZE.height,
  };
}

/** The image's address. @param {HTMLElement} element @param {"png" | "svg"} format */
export function imageOf(element, format, magnified = format === "png" ? PNG_SCALE : 1) {
  const { width, height } = figureIn(element);
  return Plotly.toImage(element, { format, width, height, scale: magnified });
}
