/** The tab Layers, which follows x through a deep network one node at a time. */

/** @import {NodeView, Reply} from "../../api/types.js" */
/** @import {State} from "../../state/settings.js" */
/** @import {Address} from "./diagram.js" */
import { clamp } from "../../numbers/ranges.js";
import { byId, make, rebuild } from "../../page/dom.js";
import { store } from "../../state/store.js";
import { Diagram } from "./diagram.js";
import { drawLayers } from "./plot.js";

/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** The nearest node that this network has. @param {NodeView[][]} layers @param {Address} address @returns {Address} */
function within(layers, [layer, place]) {
  const row = clamp(layer, 1, layers.length);
  return [row, clamp(place, 1, layers[row - 1].length)];
}

/** Until one is chosen: the node of the second layer that crosses zero most often. @param {NodeView[][]} layers @returns {Address} */
function busiest(layers) {
  const layer = Math.min(2, layers.length - 1);
  const counts = layers[layer - 1].map(({ crossings }) => crossings.length);
  return [layer, counts.indexOf(Math.max(...counts)) + 1];
}

export class LayersView {
  #frame = make("div", { id: "layer-frame", title: "Thick wires are large weights, and dashed ones are negative." });
  /** @type {{reply: Reply, layers: NodeView[][], asked: State, diagram: Diagram} | null} */
  #shown = null;
  /** The node that is drawn. It is the chosen one, unless the pointer is at another. @type {Address} */
  #address = [1, 1];

  constructor() {
    const frame = this.#frame;
    frame.onpointermove = (event) => this.#shown && this.#pointAt(this.#shown.diagram.nearest(event));
    frame.onpointerleave = () => this.#shown && this.#pointAt(this.#chosen(this.#shown.layers));
    frame.onpointerup = (event) =>
      this.#shown && store.update({ followed: this.#shown.diagram.nearest(event) }, "quiet");
    frame.addEventListener("focusin", ({ target }) => {
      const address = /** @type {SVGElement} */ (target).dataset.address?.split(" ").map(Number);
      if (address) store.update({ followed: /** @type {Address} */ (address) }, "quiet");
    });
    frame.onkeydown = (event) => {
      if (!this.#shown || !ARROWS[event.key] || event.altKey || event.metaKey) return;
      // Elsewhere these keys change the width, or turn a lesson's page.
      event.stopPropagation();
      event.preventDefault();
      const { layers, diagram } = this.#shown;
      diagram.focus(within(layers, diagram.beside(this.#chosen(layers), ARROWS[event.key])));
    };
    new ResizeObserver(() => frame.offsetWidth && this.#shown && this.#rewire(this.#shown)).observe(frame);
  }

  /** @param {Reply} reply @param {NodeView[][]} layers @param {State} asked */
  show(reply, layers, asked) {
    rebuild(byId("view-controls"), "layers", () => [this.#frame]);
    this.#address = this.#chosen(layers);
    if (reply !== this.#shown?.reply) this.#rewire({ reply, layers, asked });
    this.#shown?.diagram.follow(this.#address);
    return drawLayers(reply, layers, asked, this.#address);
  }

  /** @param {NodeView[][]} layers */
  #chosen = (layers) => within(layers, store.state.followed ?? busiest(layers));

  /** @param {{reply: Reply, layers: NodeView[][], asked: State}} shown */
  #rewire({ reply, layers, asked }) {
    const hadFocus = this.#frame.contains(document.activeElement);
    const diagram = new Diagram(reply, this.#frame.clientWidth, this.#frame.clientHeight);
    this.#shown = { reply, layers, asked, diagram };
    this.#frame.replaceChildren(diagram.element);
    diagram.follow(this.#address);
    if (hadFocus) diagram.focus(this.#address);
  }

  /** @param {Address} address */
  #pointAt(address) {
    if (!this.#shown || !this.#frame.isConnected || String(address) === String(this.#address)) return;
    const { reply, layers, asked, diagram } = this.#shown;
    this.#address = address;
    diagram.follow(address);
    drawLayers(reply, layers, asked, address);
  }
}
