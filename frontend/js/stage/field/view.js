/** The view of a target in several variables. It asks for the sections that the settings need, and draws what has come. */

/** @import {FieldReply, Layer, Slice} from "../../api/types.js" */
/** @import {State} from "../../state/settings.js" */
/** @import {Geometry} from "./nodes.js" */
/** @import {Picture} from "./plot.js" */
import { keyOf } from "../../experiment/request-key.js";
import { targetOf } from "../../experiment/requests.js";
import { appearance } from "../../page/appearance.js";
import { byId, rebuild } from "../../page/dom.js";
import { store } from "../../state/store.js";
import { debounced } from "../../timing.js";
import { LineEditor } from "../builder/lines.js";
import { fieldControls, showFieldControls } from "./controls.js";
import { firstTerms, geometryOf, nodeAlone, termCount } from "./nodes.js";
import { Overlay } from "./overlay.js";
import { captionOf, describe, sliceParts } from "./picture.js";
import { Places } from "./places.js";
import { drawField } from "./plot.js";
import { Sections } from "./sections.js";
import { showSlice, sliceControls } from "./slice.js";

// All of these are empirical.
/** Points along each side: of a slice in a drag or of one node alone, and of a slice at rest. */
const SIDES = { rough: 49, fine: 145 };
/** A network with more weights than this is slow to send back, so it keeps the slice that came with it. */
const MOST_WEIGHTS_REFINED = 40_000;
/** In a drag, a wider network's regions are counted only when the drag ends. */
const WIDEST_COUNTED_IN_DRAG = 128;
/** The pointer must rest this long on a line before the surface gives way to that node's ridge. */
const REST_ON_LINE_MS = 160;
const MAP_HINT = "Point at a line, or drag a cut.";

export class FieldView {
  /** @type {{reply: FieldReply, asked: State, building: boolean} | null} */
  #shown = null;
  /** @type {Picture | null} */
  #picture = null;
  /** @type {Sections<{summed: number | null, through: number[], side: number}>} */
  #slices = new Sections(() => this.#render());
  /** @type {Sections<{node: number, through: number[]}>} */
  #ridges = new Sections(() => this.#render());
  /** @type {Sections<{ends: number[][], summed: number | null, through: number[]}>} */
  #cuts = new Sections(() => this.#render());
  /** The node under the pointer, and the one that it has rested on. @type {(number | null)[]} */
  #pointed = [null, null];
  #rest = debounced(REST_ON_LINE_MS, () => {
    this.#pointed[1] = this.#pointed[0];
    this.#render();
  });
  #editor = new LineEditor();
  #overlay = new Overlay({
    pointAt: (node) => this.pointAt(node),
    describe: (point) => (this.#picture ? describe(this.#picture, point) : ""),
    choose: (node) => {
      this.#editor.chosen = node;
      this.#render();
    },
    moveLine: (node, through, normal) => this.#editor.move(node, through, normal),
  });
  /** @type {{from: unknown[], geometry: Geometry} | null} */
  #geometry = null;
  /** All that the present figure depends on. @type {unknown[]} */
  #drawnFrom = [];

  constructor() {
    new ResizeObserver(() => requestAnimationFrame(() => this.#render())).observe(byId("plot"));
  }

  /** @param {FieldReply} reply @param {State} asked @param {boolean} building Whether the lines can be dragged. */
  show(reply, asked, building) {
    if (building !== this.#shown?.building) this.#pointed = [null, null];
    this.#shown = { reply, asked, building };
    this.#render();
  }

  hide() {
    if (!this.#shown) return;
    [this.#shown, this.#picture, this.#geometry, this.#drawnFrom] = [null, null, null, []];
    for (const sections of [this.#slices, this.#ridges, this.#cuts]) sections.drop();
    this.#overlay.hide();
  }

  /** @param {number | null} node */
  pointAt(node) {
    if (node === this.#pointed[0]) return;
    this.#pointed[0] = node;
    this.#rest();
    this.#render();
  }

  #render() {
    if (!this.#shown) return;
    const [{ reply, asked, building }, { state, moving }] = [this.#shown, store];
    const { target, network, plot } = reply;
    const own = Array.isArray(state.slice) && state.slice.length === target.domain.length ? state.slice : null;
    const through = own ? target.domain.map(([low, high], i) => low + own[i] * (high - low)) : plot.through;
    const [lit, alone] = this.#pointed.map((node) => (node !== null && node < (network.width ?? 0) ? node : null));
    this.#showControls(reply, building, through, lit);
    /** @param {Layer[]} layers @param {object} more */
    const request = (layers, more) => ({
      target: targetOf(asked),
      network: { layers },
      axes: plot.axes,
      through,
      ...more,
    });
    const sumOf = (/** @type {number | null} */ count) => (count ? firstTerms(network.layers, count) : network.layers);

    const count = !building && state.summed !== null && state.summed < termCount(network.layers) ? state.summed : null;
    const small =
      network.layers.reduce((sum, { weights }) => sum + weights.length * weights[0].length, 0) <= MOST_WEIGHTS_REFINED;
    const [differs, side] = [count !== null || own !== null, small && !moving ? SIDES.fine : SIDES.rough];
    const sliced =
      differs || side === SIDES.fine
        ? this.#slices.ask(reply, { summed: count, through, side }, () => request(sumOf(count), { side }))
        : this.#slices.drop();
    const shares = building ? null : state.cut;
    const ends = shares?.map((end) =>
      plot.axes.map(
        (index, axis) => target.domain[index][0] + end[axis] * (target.domain[index][1] - target.domain[index][0]),
      ),
    );
    const cut = shares
      ? this.#cuts.ask(reply, { ends: shares, summed: count, through }, () => request(sumOf(count), { cut: ends }))
      : this.#cuts.drop();
    const ridge =
      alone === null
        ? this.#ridges.drop()
        : this.#ridges.ask(reply, { node: alone, through }, () => request(nodeAlone(network.layers, alone), {}));

    const { offsetWidth, offsetHeight } = byId("plot");
    const places = new Places(
      offsetWidth,
      offsetHeight,
      building || (state.largeMap && !state.surface) ? "large" : state.surface ? "none" : "small",
    );
    const problem = (differs && this.#slices.problem) || this.#cuts.problem || this.#ridges.problem;
    // The last figure stays until the parts of the next have come.
    const waiting = this.#picture && !problem && ((differs && !sliced) || (shares && !cut));
    const counting = moving && (network.width ?? 0) > WIDEST_COUNTED_IN_DRAG;
    const from = [
      reply,
      sliced,
      cut,
      ridge,
      problem,
      counting,
      building,
      state.heights,
      state.map,
      appearance.key,
      JSON.stringify(places),
    ];
    if (!waiting && offsetHeight && from.some((each, index) => each !== this.#drawnFrom[index])) {
      this.#drawnFrom = from;
      const [slice, summed] = [sliced?.section.slice ?? plot, sliced?.note.summed ?? null];
      this.#picture = {
        ...sliceParts(reply, slice, summed),
        geometry: this.#geometryOf([reply, summed, String(slice.through), counting], sumOf(summed), slice, !counting),
        ridge: ridge?.section.slice ? { node: ridge.note.node, slice: ridge.section.slice } : null,
        cut: cut?.section.cut ?? null,
        cutEnds: cut?.note.ends ?? null,
        heights: state.heights,
        map: building ? "error" : state.map,
      };
      const hint = building ? "Drag a line to move it, and its knob to turn it." : places.map ? MAP_HINT : "";
      byId("caption").textContent = problem || captionOf(this.#picture, summed, counting, hint);
      drawField(this.#picture, places, keyOf([targetOf(asked), plot.axes]));
    }
    if (!places.map || !this.#picture) return this.#overlay.hide();
    const { geometry, map } = this.#picture;
    const lines =
      map === "error" || map === "target" ? geometry.lines.filter(({ node }) => node === lit) : geometry.lines;
    const movable = building ? this.#editor.lines(reply) : null;
    this.#overlay.show(places.map, lines, movable, building ? (lit ?? this.#editor.chosen) : lit);
  }

  /** @param {FieldReply} reply @param {boolean} building @param {number[]} through @param {number | null} lit */
  #showControls(reply, building, through, lit) {
    if (building) return this.#editor.showControls(reply);
    const { variables } = reply.target;
    rebuild(byId("view-controls"), ["field", variables], () => [
      ...fieldControls((node) => this.pointAt(node)),
      ...(variables.length > 2 ? [sliceControls(variables)] : []),
    ]);
    showFieldControls(reply, lit);
    if (variables.length > 2) showSlice(reply, through);
  }

  /** Regions are slow to find, so they are kept while `from` stays the same. @param {unknown[]} from @param {Layer[]} layers @param {Slice} slice @param {boolean} withRegions */
  #geometryOf(from, layers, slice, withRegions) {
    if (!this.#geometry?.from.every((each, index) => each === from[index]))
      this.#geometry = { from, geometry: geometryOf(layers, slice, withRegions) };
    return this.#geometry.geometry;
  }
}
