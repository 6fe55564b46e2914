/** One of Plotly's axes in pgfplots' terms. */

import { extent, padded } from "../../numbers/ranges.js";
import { texOf } from "./text.js";

/**
 * The part of an axis's layout that is read. On a logarithmic axis, `range` holds powers of ten.
 * @typedef {{type?: string, range?: number[], domain?: number[], anchor?: string, title?: {text?: string},
 *   tickvals?: number[], ticktext?: string[] | null, showticklabels?: boolean}} AxisLayout
 */

/** Empirical. pgfplots keeps about seven digits, so a range this many times shorter than its place is moved to 0. */
const FINEST_RANGE = 1e3;
/** Empirical. TeX's lengths overflow at 5.7 m, so a point is kept within this many ranges of the axis. */
const FARTHEST = 20;
const DIGITS = 8;
/** It makes no sense on paper. */
const HINT = " (click to choose)";

/** @param {number} value */
export const numeral = (value) => (Number.isFinite(value) ? String(Number(value.toPrecision(DIGITS))) : "nan");

export class Axis {
  /** @type {AxisLayout} */
  #layout;
  /** @type {string} */
  #letter;
  /** The names along an axis of categories. @type {unknown[] | null} */
  #categories;
  #origin = 0;

  /** @param {string} letter @param {AxisLayout} layout @param {unknown[]} values All that are drawn against it. */
  constructor(letter, layout, values) {
    [this.#letter, this.#layout] = [letter, layout];
    this.#categories = layout.type === "category" ? [...new Set(values)] : null;
    this.isLog = layout.type === "log";
    const given = layout.range ?? padded(values.map((value) => this.#placeOf(value)).filter(Number.isFinite), 0.03);
    const [low, high] = extent(given);
    this.range = this.isLog ? [10 ** low, 10 ** high] : [low, high];
    if (!this.isLog && Math.abs(low) > FINEST_RANGE * (high - low)) {
      const unit = 10 ** Math.ceil(Math.log10(high - low));
      this.#origin = Number((Math.round((low + high) / 2 / unit) * unit).toPrecision(15));
    }
  }

  /** @param {unknown} value */
  #placeOf(value) {
    return this.#categories?.indexOf(value) ?? (value === null ? Number.NaN : Number(value));
  }

  /** A value as a table holds it. @param {unknown} value */
  cell(value) {
    return numeral(this.#placeOf(value) - this.#origin);
  }

  /** @param {boolean} labelled Panels that share an axis label it once. */
  options(labelled = true) {
    const [letter, { title, tickvals, ticktext, showticklabels }, [low, high]] = [
      this.#letter,
      this.#layout,
      this.range,
    ];
    const [reach, origin] = [FARTHEST * (high - low), this.#origin];
    const [ticks, names] = this.#categories ? [this.#categories, this.#categories] : [tickvals, ticktext ?? tickvals];
    // Ticks that are named show the true values. Others count from the origin, so the title names it.
    const shift = origin && !ticks ? ` ${origin > 0 ? "−" : "+"} ${Math.abs(origin)}` : "";
    const name = title?.text?.replace(HINT, "");
    const text = shift ? `${name || "value"}${shift}` : name;
    const shown = labelled && showticklabels !== false;
    return [
      `${letter}min=${numeral(low - origin)}`,
      `${letter}max=${numeral(high - origin)}`,
      this.isLog
        ? `${letter}mode=log`
        : `restrict ${letter} to domain*=${numeral(low - origin - reach)}:${numeral(high - origin + reach)}`,
      ...(ticks ? [`${letter}tick={${ticks.map((tick) => this.cell(tick))}}`] : []),
      ...(names || !shown
        ? [`${letter}ticklabels={${shown ? names?.map(texOf) : ""}}`, `scaled ${letter} ticks=false`]
        : []),
      ...(labelled && text ? [`${letter}label=${texOf(text)}`] : []),
    ];
  }
}
