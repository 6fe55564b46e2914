/** Building a network by hand, and scoring it against the best and the floor. */

/** @import {HandBuilt, State} from "../properties.js" */
/** @import {Reply} from "../types.js" */
import { call, Latest } from "../api.js";
import { button, byId, make, rebuild, show } from "../dom.js";
import { shown } from "../experiment.js";
import { report } from "../messages.js";
import { about, atLeast, counted, extent, padded, typedNumber } from "../numbers.js";
import { keyOf, targetOf } from "../requests.js";
import { state, update } from "../state.js";
import { Handles, wiring } from "./diagram.js";
import { drawFit } from "./fit.js";

const MOST_EDITED = 16;
const MOST_DRAWN = 64;
const RAMPS = ["relu", "leaky-relu"];
const scoring = new Latest((error) => report("builder", error.message));
const [picture, score] = [make("div"), make("p", { role: "status", id: "score" })];
/** @type {Reply | null} */
let best = null;
/** @type {number | null} */
let lit = null;

/** The user's own network, or else the one on show as a start. @returns {HandBuilt} */
function current() {
  if (state.hand || !shown) return state.hand ?? { activation: "relu", w: [1], b: [0], a: [0], c: 0 };
  const [hidden, output] = shown.reply.network.layers;
  return {
    activation: hidden.activation,
    w: hidden.weights.flat(),
    b: hidden.biases,
    a: output.weights[0],
    c: output.biases[0],
  };
}

const handles = new Handles(
  (j, position, height) => {
    const hand = current();
    update(
      { hand: { ...hand, b: hand.b.with(j, -hand.w[j] * position), a: hand.a.with(j, Number(height.toPrecision(4))) } },
      "moving",
    );
  },
  () => update({}),
);

/** Idle nodes, evenly spread. @param {Reply} reply */
function startChallenge({ target, plot }) {
  const { activation, w } = current();
  const [[low, high], count] = [target.domain[0], w.length];
  const slope = [...RAMPS, "step"].includes(String(activation)) ? 1 : (3 * count) / (high - low);
  const b = w.map((_, j) => -slope * (low + ((high - low) * (j + 0.5)) / count));
  update({
    challenge: true,
    hand: { activation, w: w.map(() => slope), b, a: w.map(() => 0), c: Number(plot.target[0].toPrecision(4)) },
  });
}

/** @param {"w" | "b" | "a" | "c"} name @param {number} j */
function weightBox(name, j) {
  const input = make("input", {
    id: `weight-${name}-${j}`,
    ariaLabel: name === "c" ? "Constant c" : `${name} of node ${j + 1}`,
    autocomplete: "off",
  });
  input.oninput = () => {
    const [hand, value] = [current(), typedNumber(input.value)];
    input.ariaInvalid = String(Number.isNaN(value));
    if (!Number.isNaN(value))
      update({ hand: { ...hand, [name]: name === "c" ? value : hand[name].with(j, value) } }, "moving");
  };
  return make("td", {}, input);
}

/** @param {number} count */
function weightTable(count) {
  const rows = Array.from({ length: count }, (_, j) => {
    const row = make(
      "tr",
      {},
      make("th", { scope: "row" }, String(j + 1)),
      weightBox("w", j),
      weightBox("b", j),
      weightBox("a", j),
    );
    row.dataset.node = String(j);
    return row;
  });
  const head = make("tr", {}, ...["Node", "w", "b", "a"].map((name) => make("th", { scope: "col" }, name)));
  return make("table", {}, head, ...rows, make("tr", {}, make("th", { scope: "row" }, "c"), weightBox("c", 0)));
}

function showScore() {
  const mine = shown?.state.hand && shown.reply.errors.sup;
  if (!state.challenge || !best || typeof mine !== "number") return score.replaceChildren();
  const least = Math.max(best.errors.sup, best.details.rounding_level, 1e-300);
  const floor = best.floor?.value ? ` No such layer this wide gets below ${atLeast(best.floor.value)}.` : "";
  const points = `Score ${Math.round((100 * least) / Math.max(mine, 0.999 * (best.floor?.value || least)))} of 100.`;
  score.replaceChildren(
    make("strong", {}, points),
    ` Your worst error is ${about(mine)}; the solver's is ${about(best.errors.sup)}.${floor}`,
  );
}

/** @param {Reply} reply @param {State} asked */
export function showBuilder(reply, asked) {
  const hand = current();
  const count = hand.w.length;
  const editable = count <= MOST_EDITED;
  rebuild(byId("view-controls"), ["builder", editable], () => (editable ? [handles.element] : []));
  rebuild(byId("workshop"), count, () => {
    const actions = [
      button("Challenge", () => shown && startChallenge(shown.reply), "primary"),
      button("Back to the method's", () => update({ hand: null, challenge: false })),
    ];
    const fewer = [
      make("p", {}, `${counted(count, "node")} are too many to edit.`),
      button("Use 4 nodes", () => update({ width: 4, epsilon: null, method: "best", options: {}, hand: null })),
    ];
    return [
      make("h2", {}, "The network"),
      make("p", { className: "symbol" }, "f(x) = c + Σ a·σ(wx + b)"),
      picture,
      ...(editable ? [make("div", { className: "row wrapping" }, ...actions), score, weightTable(count)] : fewer),
    ];
  });
  rebuild(picture, hand, () => (count <= MOST_DRAWN ? [wiring(hand)] : []));
  if (editable) {
    const [domain, [low, high]] = [reply.target.domain[0], extent(reply.plot.target)];
    const perLength = RAMPS.includes(String(hand.activation)) ? 8 / (domain[1] - domain[0]) : 1;
    handles.show(hand, padded(domain, 0.012), (high - low || 1) * perLength);
    for (const name of /** @type {const} */ (["w", "b", "a", "c"])) {
      for (const [j, value] of [hand[name]].flat().entries())
        show(byId(`weight-${name}-${j}`, HTMLInputElement), Number(value.toPrecision(5)));
    }
  }
  if (state.challenge) {
    const request = { target: targetOf(state), activation: hand.activation, width: count };
    scoring.run(keyOf(request), async (signal) => {
      best = null;
      best = await call("approximate", request, signal);
      showScore();
    });
  }
  showScore();
  light(lit);
  return drawFit(reply, asked, state, lit);
}

/** @param {number | null} node */
function light(node) {
  lit = node;
  for (const element of document.querySelectorAll("[data-node]"))
    element.classList.toggle("lit", element.getAttribute("data-node") === String(node));
}

for (const name of ["pointerover", "focusin"]) {
  document.addEventListener(name, ({ target }) => {
    if (state.view !== "build" || !shown || handles.held !== null || !(target instanceof Element)) return;
    const node = target.closest("[data-node]")?.getAttribute("data-node");
    if ((node ? Number(node) : null) === lit) return;
    light(node ? Number(node) : null);
    drawFit(shown.reply, shown.state, state, lit);
  });
}
