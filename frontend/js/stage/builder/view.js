/** Building a network by hand: handles beneath the plot, and the weights at its side. */

/** @import {OneVariableReply, Reply} from "../../api/types.js" */
/** @import {State} from "../../state/settings.js" */
/** @import {FitPlot} from "../fit/plot.js" */
import { fitting } from "../../experiment/fitting.js";
import { counted } from "../../numbers/format.js";
import { button, byId, make, rebuild } from "../../page/dom.js";
import { rangeAround } from "../../plotting/axes.js";
import { DEFAULTS } from "../../state/settings.js";
import { store } from "../../state/store.js";
import { withoutFixed } from "../field/fixed.js";
import { lightNode, litNode, nodeUnder, onNodeLit } from "../lighting.js";
import { Score, startChallenge } from "./challenge.js";
import { Handles } from "./handles.js";
import { MOST_EDITED, usualWeight } from "./nodes.js";
import { resized } from "./resize.js";
import { currentWeights, showWeights, weightTable } from "./weights.js";

/** The width offered in place of one too great to edit. Empirical. */
const EASY_WIDTH = 4;

/** @param {number} j @param {number} position Where the node bends. @param {number} height Its outer weight. */
function moveNode(j, position, height) {
  const hand = currentWeights();
  const [b, a] = [hand.b.with(j, -hand.w[j] * position), hand.a.with(j, Number(height.toPrecision(4)))];
  store.update({ hand: { ...hand, b, a } }, "moving");
}

/** @param {number} count */
function tooManyNote(count) {
  const narrow = () =>
    store.update({ width: EASY_WIDTH, epsilon: null, method: DEFAULTS.method, options: {}, hand: null });
  return [make("p", {}, `${counted(count, "node")} are too many to edit.`), button(`Use ${EASY_WIDTH} nodes`, narrow)];
}

/** @param {number} count */
function actionRow(count) {
  const challenge = () => fitting.shown && startChallenge(withoutFixed(fitting.shown.reply));
  const add = () => store.update({ hand: resized(currentWeights(), count + 1), width: count + 1 });
  return make(
    "div",
    { className: "row wrapping" },
    button("Challenge", challenge, "primary"),
    Object.assign(button("Add a node", add), { id: "add-node", disabled: count >= MOST_EDITED }),
    button("Back to the method's", () => store.update({ hand: null, challenge: false })),
  );
}

export class BuilderView {
  #fitPlot;
  #score = new Score();
  #handles = new Handles(moveNode, () => store.settle());

  /** @param {FitPlot} fitPlot */
  constructor(fitPlot) {
    this.#fitPlot = fitPlot;
    const parts = [byId("workshop"), this.#handles.element];
    const pointAt = (/** @type {EventTarget | null} */ target) =>
      this.#handles.held === null && lightNode(nodeUnder(target));
    for (const part of parts) {
      for (const name of ["pointerover", "focusin"]) part.addEventListener(name, ({ target }) => pointAt(target));
      for (const name of ["pointerleave", "focusout"]) part.addEventListener(name, () => pointAt(null));
    }
    onNodeLit(() => {
      for (const element of parts.flatMap((part) => [...part.querySelectorAll("[data-node]")]))
        element.classList.toggle("lit", nodeUnder(element) === litNode());
    });
  }

  /** @param {Reply} reply @param {State} asked */
  show(reply, asked) {
    const hand = currentWeights();
    const count = hand.w.length;
    const editable = count <= MOST_EDITED;
    const [x, y] = reply.target.variables;
    const focused = document.activeElement?.id;
    rebuild(byId("workshop"), [count, x, y, Boolean(hand.v)], () => [
      make("h2", {}, "The weights"),
      make("p", { className: "symbol" }, hand.v ? `f = c + Σ a·σ(w${x} + v${y} + b)` : "f(x) = c + Σ a·σ(wx + b)"),
      ...(editable ? [actionRow(count), this.#score.element, weightTable(hand)] : tooManyNote(count)),
    ]);
    if (focused === "add-node") byId(focused)?.focus();
    if (editable) showWeights(hand);
    this.#score.show(hand);
    if (reply.target.kind === "field") return;
    rebuild(byId("view-controls"), ["builder", editable], () => (editable ? [this.#handles.element] : []));
    const drawing = this.#fitPlot.draw(/** @type {OneVariableReply} */ (reply), asked);
    const usual = Math.min(...hand.w.map((_, node) => usualWeight(hand, reply, node)));
    if (editable) this.#handles.show(hand, rangeAround(reply.target.domain[0]), usual);
    return drawing;
  }

  stop() {
    this.#score.stop();
  }
}
