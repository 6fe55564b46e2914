/** The view of a target in several variables. It asks for the sections that the settings need, and draws what has come. */

/** @import {FieldReply, Layer, Slice} from "../../api/types.js" */
/** @import {State} from "../../state/settings.js" */
/** @import {Geometry} from "./nodes.js" */
/** @import {Picture} from "./plot.js" */
import { keyOf } from "../../experiment/request-key.js";
import { experimentOf, targetOf } from "../../experiment/requests.js";
import { appearance } from "../../page/appearance.js";
import { byId, rebuild } from "../../page/dom.js";
import { store } from "../../state/store.js";
import { debounced } from "../../timing.js";
import { LineEditor } from "../builder/lines.js";
import { lightNode, litNode, onNodeLit } from "../lighting.js";
import { fieldControls, showFieldControls } from "./controls.js";
import { showsLines } from "./map.js";
import { firstTerms, geometryOf, termCount } from "./nodes.js";
import { Overlay } from "./overlay.js";
import { captionOf, describe, mapHint, sliceParts } from "./picture.js";
import { Places } from "./places.js";
import { drawField } from "./plot.js";
import { Sections } from "./sections.js";
import { showSlice, sliceControls } from "./slice.js";

// Both are empirical.
/** In a drag, a wider network's regions are counted only when the drag ends. */
const WIDEST_COUNTED_IN_DRAG = 128;
/** The pointer must rest this long on a line before the surface gives way to that node's ridge. */
const REST_ON_LINE_MS = 160;

/** @typedef {{reply: FieldReply, asked: State, building: boolean}} Shown */

export class FieldView {
  /** @type {Shown | null} */
  #shown = null;
  /** @type {Picture | null} */
  #picture = null;
  #sections = new Sections(() => this.#render());
  /** The node under the pointer, and the one that it has rested on. @type {(number | null)[]} */
  #pointed = [null, null];
  /** @type {number | null} */
  #pointedOnMap = null;
  #subject = "";
  #rest = debounced(REST_ON_LINE_MS, () => {
    this.#pointed[1] = this.#pointed[0];
    this.#render();
  });
  #editor = new LineEditor();
  #overlay = new Overlay({
    pointAt: (node) => {
      this.#pointedOnMap = node;
      lightNode(node);
    },
    describe: (point) => (this.#picture ? describe(this.#picture, point) : ""),
    choose: (node) => {
      this.#editor.chosen = node;
      this.#render();
    },
    moveLine: (node, through, normal) => this.#editor.move(node, through, normal),
  });
  /** @type {{from: unknown[], withRegions: boolean, geometry: Geometry} | null} */
  #geometry = null;
  /** All that the present figure depends on. @type {unknown[]} */
  #drawnFrom = [];

  constructor() {
    onNodeLit(() => this.#pointAt(litNode()));
    new ResizeObserver(() => requestAnimationFrame(() => this.#render())).observe(byId("plot"));
  }

  /** @param {FieldReply} reply @param {State} asked @param {boolean} building Whether the lines can be dragged. */
  show(reply, asked, building) {
    // A node's number means nothing in another experiment.
    const subject = keyOf([building, experimentOf(asked)]);
    this.#shown = { reply, asked, building };
    if (subject !== this.#subject) {
      [this.#subject, this.#pointed] = [subject, [null, null]];
      lightNode(null);
    }
    this.#render();
  }

  hide() {
    if (!this.#shown) return;
    [this.#shown, this.#picture, this.#geometry, this.#drawnFrom] = [null, null, null, []];
    this.#sections.drop();
    this.#overlay.hide();
  }

  /** @param {number | null} node */
  #pointAt(node) {
    if (node === this.#pointed[0]) return;
    this.#pointed[0] = node;
    this.#rest();
    this.#render();
  }

  #render() {
    if (!this.#shown) return;
    const [{ reply, asked, building }, { state, moving }] = [this.#shown, store];
    const { target, network, plot } = reply;
    const shares = Array.isArray(state.slice) && state.slice.length === target.domain.length ? state.slice : null;
    const held = shares && target.domain.map(([low, high], index) => low + shares[index] * (high - low));
    const [lit, alone] = this.#pointed.map((node) => (node !== null && node < (network.width ?? 0) ? node : null));
    this.#showControls(reply, building, held ?? plot.through, lit);
    const summed = !building && (state.summed ?? Infinity) < termCount(network.layers) ? state.summed : null;
    const sections = this.#sections.ask(reply, asked, {
      held,
      summed,
      cut: building ? null : state.cut,
      // In Build, the map is for dragging, which changes the whole network. So the surface keeps showing that.
      alone: building && alone === this.#pointedOnMap ? null : alone,
      moving,
    });
    const { offsetWidth, offsetHeight } = byId("plot");
    const usualMap = state.surface ? "none" : state.largeMap ? "large" : "small";
    const places = new Places(offsetWidth, offsetHeight, building ? "large" : usualMap);
    // The last figure stays until the parts of the next have come.
    if (offsetHeight && !(sections.awaited && this.#picture)) this.#draw(this.#shown, sections, places);
    if (!places.map || !this.#picture) return this.#overlay.hide();
    const { geometry, map } = this.#picture;
    const lines = geometry.lines.filter(({ node }) => showsLines(map) || node === lit);
    const movable = building ? this.#editor.lines(reply) : null;
    this.#overlay.show(places.map, lines, movable, building ? (lit ?? this.#editor.chosen) : lit);
  }

  /** @param {Shown} shown @param {ReturnType<Sections["ask"]>} sections @param {Places} places */
  #draw({ reply, asked, building }, { sliced, cut, ridge, problem }, places) {
    const { state, moving } = store;
    const counting = moving && (reply.network.width ?? 0) > WIDEST_COUNTED_IN_DRAG;
    // While a line is dragged, the figure's own lines would lag behind the handles.
    const map = building ? (moving ? "error" : "lines") : state.map;
    const look = [building, counting, state.heights, map, problem, appearance.key, places];
    const from = [reply, sliced, cut, ridge, JSON.stringify(look)];
    if (from.every((each, index) => each === this.#drawnFrom[index])) return;
    this.#drawnFrom = from;
    const [slice, summed] = [sliced?.section.slice ?? reply.plot, sliced?.note.summed ?? null];
    const layers = firstTerms(reply.network.layers, summed);
    this.#picture = {
      ...sliceParts(reply, slice, summed),
      geometry: this.#geometryOf([reply, summed, String(slice.through)], layers, slice, !counting),
      ridge: ridge?.section.slice ? { node: ridge.note.node, slice: ridge.section.slice } : null,
      cut: cut?.section.cut ?? null,
      cutEnds: cut?.note.ends ?? null,
      heights: state.heights,
      map,
    };
    const hint = places.map ? mapHint(this.#picture, building) : "Drag to turn it.";
    byId("caption").textContent =
      problem || captionOf(this.#picture, summed, counting, appearance.isForPaper ? "" : hint);
    drawField(this.#picture, places, keyOf([targetOf(asked), reply.plot.axes]));
  }

  /** @param {FieldReply} reply @param {boolean} building @param {number[]} through @param {number | null} lit */
  #showControls(reply, building, through, lit) {
    if (building) return this.#editor.showControls(reply);
    const { variables } = reply.target;
    rebuild(byId("view-controls"), ["field", variables], () => [
      ...fieldControls(lightNode),
      ...(variables.length > 2 ? [sliceControls(variables)] : []),
    ]);
    showFieldControls(reply, lit);
    if (variables.length > 2) showSlice(reply, through);
  }

  /** Regions are slow to find, so they are kept while `from` stays the same. @param {unknown[]} from @param {Layer[]} layers @param {Slice} slice @param {boolean} withRegions */
  #geometryOf(from, layers, slice, withRegions) {
    const kept = this.#geometry;
    if (kept?.from.every((each, index) => each === from[index]) && (kept.withRegions || !withRegions))
      return kept.geometry;
    this.#geometry = { from, withRegions, geometry: geometryOf(layers, slice, withRegions) };
    return this.#geometry.geometry;
  }
}
