/** The list Depth, beside the width. */

import { isOwnNetwork, methodOf } from "../../experiment/catalog.js";
import { depthObjection, depthOf, depthsOf, optionsAt, takesDepth } from "../../experiment/depth.js";
import { fitting } from "../../experiment/fitting.js";
import { byId } from "../../page/dom.js";
import { store } from "../../state/store.js";
import { choose } from "../choose.js";
import { offer } from "../offer.js";

const [row, list] = [byId("depth-row"), byId("option-depth", HTMLSelectElement)];

/** Whether the depth is the method's size, so that it and an ε stand in for each other. */
const depthIsSize = () => methodOf(store.state).size_option === "depth";

function render() {
  const { state } = store;
  row.hidden = !takesDepth(state) || isOwnNetwork(state);
  if (row.hidden) return;
  const choices = depthsOf(state).map((depth) => ({
    name: String(depth),
    title: String(depth),
    reason: depthObjection(state, depth),
  }));
  const found = depthIsSize() && state.epsilon !== null ? fitting.shown?.reply.details.depth : undefined;
  offer(list, choices, String(found ?? depthOf(state)));
  row.title = choices.find(({ reason }) => reason)?.reason ?? methodOf(state).options.depth.description ?? "";
}

export function startDepthControl() {
  list.onchange = () =>
    choose({ options: optionsAt(store.state, Number(list.value)), ...(depthIsSize() && { epsilon: null }) });
  store.onChange(render);
  fitting.onReply(render);
}
