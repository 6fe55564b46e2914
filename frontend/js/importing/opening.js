/** Opening a network's file, to measure it against the present target. A file that cannot be used changes nothing. */

/** @import {Network} from "../api/types.js" */
import { call, send } from "../api/client.js";
import { catalog } from "../experiment/catalog.js";
import { callFor } from "../experiment/requests.js";
import { byId } from "../page/dom.js";
import { report } from "../page/messages.js";
import { withProgress } from "../page/progress.js";
import { store } from "../state/store.js";
import { rivalOf } from "./rival.js";

/** Models in other formats come here too, as the server's refusal says how to convert them. */
const MODEL_FILE = /\.(onnx|pt|pth|pkl|pickle|joblib|keras|h5|safetensors)$/i;
const LONGEST_NAME = 60;
/** Counts the files, so that a slow one cannot replace a later one. */
let opened = 0;

/** Whether the file is meant as a network, and not as a table or a saved experiment. @param {File} file */
export async function isNetworkFile(file) {
  if (!/\.json$/i.test(file.name)) return MODEL_FILE.test(file.name);
  const text = await file.text();
  return text.includes('"layers"') && !text.includes('"approxlab-experiment"');
}

/** @param {File} file @param {number} output @returns {Promise<{network: Network, outputs: number}>} */
async function read(file, output) {
  const most = catalog.limits.network_bytes;
  if (file.size > most) throw new Error(`It has over ${most.toLocaleString("en")} bytes. Use a smaller network.`);
  return (await send(`import?output=${output}`, file)).json();
}

/** Counted from 0, or null if the user cancels. @param {number} count @returns {Promise<number | null>} */
function chosenOutput(count) {
  const [dialog, box] = [byId("output-dialog", HTMLDialogElement), byId("output", HTMLInputElement)];
  byId("output-count").textContent = count.toLocaleString("en");
  Object.assign(box, { max: count, value: 1 });
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => resolve(dialog.returnValue ? box.valueAsNumber - 1 : null);
  });
}

/** @param {File} file */
export async function openNetwork(file) {
  const turn = ++opened;
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  try {
    const first = await withProgress(read(file, 0));
    const output = first.outputs > 1 ? await chosenOutput(first.outputs) : 0;
    if (output === null) return;
    const { network } = output ? await withProgress(read(file, output)) : first;
    const name = file.name.slice(0, LONGEST_NAME) + (first.outputs > 1 ? `, output ${output + 1}` : "");
    // The controls and the error curve then show what to compare it with.
    const withNetwork = () => ({ ...rivalOf(store.state, network), imported: { name, network } });
    // It is measured before anything changes, as it may not suit the target. The server keeps the reply.
    const [route, body] = callFor(withNetwork());
    await withProgress(call(route, body));
    if (turn === opened) store.update(withNetwork());
  } catch (error) {
    const reason = /** @type {Error} */ (error).message;
    if (turn === opened) report("opening", `This network could not be used. ${reason} Your experiment is unchanged.`);
  }
}

export function startNetworkChooser() {
  const chooser = byId("network-file", HTMLInputElement);
  byId("load-network").onclick = () => chooser.click();
  chooser.onchange = async () => {
    if (chooser.files?.[0]) await openNetwork(chooser.files[0]);
    chooser.value = "";
  };
}
