/** "Check this proof": the verdict's claim goes to the checker as a certificate, and a dialog says what it found. */

/** @import {Exhibit} from "../experiment/on-show.js" */
import { addressOf, Refusal, send } from "../api/client.js";
import { onShow } from "../experiment/on-show.js";
import { targetOf } from "../experiment/requests.js";
import { isRelative } from "../numbers/errors.js";
import { withPowersOfTen } from "../numbers/format.js";
import { byId, make } from "../page/dom.js";
import { download } from "../sharing/download.js";

const HEADINGS = {
  proven: "Proven again, by a second program.",
  refuted: "Refuted. The first proof is wrong, which is a fault in approxlab.",
  undecided: "The first proof stands, but the checker could not repeat it.",
};
const RELATIVE_NOTE = " That is the absolute error: the checker does not take the relative one.";

const dialog = byId("check-dialog", HTMLDialogElement);
let running = new AbortController();

/** @param {string} outcome @param {string} heading @param {string} message */
function say(outcome, heading, message) {
  byId("check-result").dataset.outcome = outcome;
  byId("check-result").replaceChildren(make("strong", {}, heading), withPowersOfTen(message));
}

/** @param {Exhibit} exhibit @param {AbortSignal} signal */
async function check({ reply, asked }, signal) {
  const save = byId("save-certificate", HTMLButtonElement);
  save.disabled = true;
  say("running", "Checking…", "This usually takes a moment, and a hard case takes a minute or two.");
  try {
    const request = { format: "certificate", network: reply.network, target: targetOf(asked) };
    const certificate = await (await send("export", JSON.stringify(request), signal)).blob();
    save.onclick = () => download("certificate.json", certificate);
    save.disabled = false;
    /** @type {{result: keyof HEADINGS, message: string}} */
    const { result, message } = await (await send("check", certificate, signal)).json();
    say(result, HEADINGS[result], message + (isRelative(reply) && result === "proven" ? RELATIVE_NOTE : ""));
  } catch (error) {
    if (signal.aborted) return;
    const heading = error instanceof Refusal ? HEADINGS.undecided : "The check did not finish. Try it again.";
    say("undecided", heading, /** @type {Error} */ (error).message);
  }
}

export function startProofCheck() {
  onShow.onChange(() => {
    const { exhibit } = onShow;
    byId("check-proof").hidden = !exhibit || Boolean(exhibit.standIn) || exhibit.reply.proven_sup === null;
  });
  byId("check-proof").onclick = () => {
    if (!onShow.exhibit) return;
    running = new AbortController();
    dialog.showModal();
    check(onShow.exhibit, running.signal);
  };
  dialog.onclose = () => running.abort();
  byId("save-checker").onclick = () => download("checker.py", addressOf("checker.py"));
}
