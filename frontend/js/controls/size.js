/** The width, the error that may stand in for it, the sweep, and a new draw. */

import { methodOf, widthLimits } from "../catalog.js";
import { byId, show, sleep } from "../dom.js";
import { fitting, onFailure, onReply, shown } from "../experiment.js";
import { typedNumber } from "../numbers.js";
import { moving, onChange, state, update } from "../state.js";

const [slider, count, epsilon] = ["width", "count", "epsilon"].map((id) => byId(id, HTMLInputElement));
/** Methods whose error falls so slowly that 64 nodes show little. */
const NEEDY = ["sample", "barron", "bumps"];
let sweeps = 0;
let playing = false;

const takesWidth = () => methodOf(state).sizes.includes("width");
const currentWidth = () =>
  state.epsilon === null && !state.hand && takesWidth() ? state.width : (shown?.reply.network.width ?? state.width);

/** @param {number} width @param {"step" | "moving"} [kind] */
function setWidth(width, kind) {
  const [least, most] = widthLimits(state);
  update(
    { width: Math.min(Math.max(Math.round(width), least), most), epsilon: null, hand: null, challenge: false },
    kind,
  );
}

/** One notch wider or narrower: a node at first, then a share; or a layer, or half the error. @param {1 | -1} direction */
export function nudge(direction) {
  const depth = methodOf(state).options.depth;
  if (depth) {
    const next = Number(state.options.depth ?? depth.default) + direction;
    update({ options: { depth: Math.min(Math.max(next, 1), depth.maximum ?? 1) } });
  } else if (!takesWidth()) update({ epsilon: Number(((state.epsilon ?? 0.1) / 2 ** direction).toPrecision(2)) });
  else setWidth(currentWidth() + direction * Math.max(1, currentWidth() / 12), "moving");
}

/** @param {1 | -1} direction */
export function double(direction) {
  if (takesWidth()) setWidth(currentWidth() * 2 ** direction);
  else nudge(direction);
}

export function redraw() {
  if (methodOf(state).random) update({ seed: state.seed + 1, hand: null });
}

/** @param {boolean} on */
function setPlaying(on) {
  playing = on;
  sweeps++;
  byId("play").ariaLabel = on ? "Pause" : "Play";
}

export async function togglePlay() {
  if (!takesWidth()) return;
  setPlaying(!playing);
  if (!playing) return update({});
  const [sweep, end] = [sweeps, Number(slider.max)];
  const pause = matchMedia("(prefers-reduced-motion: reduce)").matches ? 800 : 220;
  if (currentWidth() >= 0.75 * end || state.epsilon !== null) setWidth(1, "moving");
  while (sweep === sweeps && state.width < end && takesWidth()) {
    await sleep(pause);
    if (sweep === sweeps && !fitting.busy)
      setWidth(Math.min(end, state.width + Math.max(1, state.width / 10)), "moving");
  }
  if (sweep !== sweeps) return;
  setPlaying(false);
  update({});
}

function render() {
  const { sizes, random } = methodOf(state);
  const [[least, most], width] = [widthLimits(state), currentWidth()];
  // The slider's reach grows with the width, but never under a hand that is moving it.
  const reach = (NEEDY.includes(state.method) ? [512, 4096] : [64, 256, 1024, 4096]).find((end) => width <= end);
  if (!moving || width > Number(slider.max))
    Object.assign(slider, { min: least, max: Math.max(Math.min(reach ?? most, most), width) });
  slider.value = String(width);
  Object.assign(count, { min: least, max: most });
  show(count, width);
  for (const control of [slider, count, byId("play", HTMLButtonElement)]) control.disabled = !takesWidth();
  byId("epsilon-row").hidden = !sizes.includes("epsilon");
  byId("epsilon-row").classList.toggle("in-use", state.epsilon !== null);
  byId("epsilon-name").textContent = takesWidth() ? "or error ε" : "Error ε";
  show(epsilon, state.epsilon);
  byId("redraw").hidden = !random;
}

export function startSizeControls() {
  slider.oninput = () => {
    setPlaying(false);
    setWidth(slider.valueAsNumber, "moving");
  };
  slider.onchange = () => update({});
  count.oninput = () => count.value && count.reportValidity() && setWidth(count.valueAsNumber, "moving");
  epsilon.onchange = () => {
    const value = typedNumber(epsilon.value);
    epsilon.setCustomValidity(
      value > 0 || (!epsilon.value && takesWidth()) ? "" : "Type an error above 0, such as 0.01.",
    );
    if (!epsilon.reportValidity()) return;
    if (epsilon.value) update({ epsilon: value, hand: null });
    else setWidth(currentWidth());
  };
  byId("play").onclick = togglePlay;
  byId("redraw").onclick = redraw;
  onFailure(() => {
    setPlaying(false);
    return false;
  });
  onChange(render);
  onReply(render);
}
