/** The tab Layers, which follows x through a deep network one node at a time. */

/** @import {NodeView, Reply} from "../../api/types.js" */
/** @import {State} from "../../state/settings.js" */
/** @import {Address} from "./plot.js" */
import { addressOf } from "../../diagram/scene.js";
import { diagram } from "../../diagram/view.js";
import { clamp } from "../../numbers/ranges.js";
import { byId, rebuild } from "../../page/dom.js";
import { store } from "../../state/store.js";
import { litNode, onNodeLit } from "../lighting.js";
import { drawLayers } from "./plot.js";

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

/** Where the reply has a node of the diagram, if it has it. @param {NodeView[][]} layers @param {number[]} inDiagram @returns {Address | null} */
function found(layers, [layer, node]) {
  const index = layers[layer].findIndex((each) => each.node === node);
  return index < 0 ? null : [layer + 1, index + 1];
}

export class LayersView {
  /** @type {{reply: Reply, layers: NodeView[][], asked: State} | null} */
  #shown = null;

  constructor() {
    onNodeLit(() => this.#draw());
  }

  /** @param {Reply} reply @param {NodeView[][]} layers @param {State} asked */
  show(reply, layers, asked) {
    rebuild(byId("view-controls"), "none", () => []);
    this.#shown = { reply, layers, asked };
    const [layer, place] = this.#chosen(layers);
    diagram.setChooser({
      among: layers.map((nodes) => nodes.map(({ node }) => node)),
      chosen: [layer - 1, layers[layer - 1][place - 1].node],
      choose: (address) => store.update({ followed: found(layers, address) }, "quiet"),
    });
    return this.#draw();
  }

  stop() {
    this.#shown = null;
    diagram.setChooser(null);
  }

  /** @param {NodeView[][]} layers */
  #chosen = (layers) => within(layers, store.state.followed ?? busiest(layers));

  /** It draws the chosen node, unless the pointer is at another. */
  #draw() {
    if (!this.#shown) return;
    const { reply, layers, asked } = this.#shown;
    const lit = addressOf(reply.network.layers, litNode());
    return drawLayers(reply, layers, asked, (lit && found(layers, lit)) ?? this.#chosen(layers));
  }
}
