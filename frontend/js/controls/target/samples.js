/** The disclosure that turns a formula or a preset into noisy samples. */

import { catalog } from "../../experiment/catalog.js";
import { typedNumber } from "../../numbers/parse.js";
import { byId } from "../../page/dom.js";
import { holdsCount, rejectTyping, showValue } from "../../page/inputs.js";
import { store } from "../../state/store.js";
import { choose } from "../choose.js";

/** Empirical: few enough that a network of ordinary width overfits them. */
const FIRST_SAMPLES = 60;
/** Empirical: it shows on a target whose range is about 1. */
const FIRST_NOISE = 0.1;

const disclosure = byId("sampling", HTMLDetailsElement);
const [sampled, samples, noise] = ["sampled", "samples", "noise"].map((id) => byId(id, HTMLInputElement));

function render() {
  const { state } = store;
  const isSampled = state.samples !== null;
  disclosure.hidden = Boolean(state.points);
  // A link or a lesson that turns samples on shows their settings.
  if (isSampled && !sampled.checked) disclosure.open = true;
  sampled.checked = isSampled;
  byId("sample-settings").hidden = !isSampled;
  showValue(samples, state.samples);
  if (typedNumber(noise.value) !== state.noise) showValue(noise, state.noise);
}

export function startSampleControls() {
  samples.max = String(catalog.limits.points);
  /** The settings as they were when the samples were last turned off. @type {{samples: number | null, noise: number} | null} */
  let last = null;
  sampled.onchange = () => {
    const { state } = store;
    if (sampled.checked) return choose(last ?? { samples: FIRST_SAMPLES, noise: state.noise || FIRST_NOISE });
    last = { samples: state.samples, noise: state.noise };
    choose({ samples: null });
  };
  samples.onchange = () => holdsCount(samples) && choose({ samples: samples.valueAsNumber });
  noise.onchange = () => {
    const deviation = typedNumber(noise.value);
    if (deviation >= 0 && deviation <= catalog.limits.magnitude) choose({ noise: deviation });
    else rejectTyping(noise, "Type the noise's standard deviation: 0 or more, such as 0.1.");
  };
  byId("resample").onclick = () => store.update({ seed: store.state.seed + 1 });
  store.onChange(render);
}
