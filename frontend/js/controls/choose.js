/** Applying a choice of target, method or activation, and saying what has been set aside for it. */

/** @import {State} from "../state/settings.js" */
/** @import {ChangeKind} from "../state/store.js" */
import { reconciled } from "../experiment/choices.js";
import { forgetting, notesOn } from "../experiment/set-aside.js";
import { button, byId, make, rebuild } from "../page/dom.js";
import { toast } from "../page/messages.js";
import { store } from "../state/store.js";

const notes = make("div", { id: "set-aside", className: "hint", role: "status", hidden: true });

/**
 * Update the state. Any setting that cannot go with these changes is set aside until it can.
 * @param {Partial<State>} changes @param {ChangeKind} [kind]
 */
export function choose(changes, kind) {
  const said = notesOn(store.state).map(([, note]) => note);
  store.update(reconciled(store.state, changes), kind);
  // The notes are hidden in a lesson or a presentation, and they are far from the list Depth.
  const missed = notesOn(store.state).filter(
    ([name, note]) => !said.includes(note) && (name === "depth" || !notes.offsetHeight),
  );
  if (missed.length) toast(missed.map(([, note]) => note).join(" "));
}

/** The view to keep when a new target is chosen: the present one, unless it is the sketch pad. */
export const viewForNewTarget = () => (store.state.view === "draw" ? "" : store.state.view);

/** A list cannot be set to the value that it shows already, so this is the way to settle for that value. */
function forgetSetAside() {
  store.update(forgetting(store.state));
  byId("method").focus();
}

/** @param {string} text @param {string} label @param {() => void} action */
const line = (text, label, action) => make("p", {}, `${text} `, button(label, action, "small"));

function render() {
  const { state } = store;
  const all = notesOn(state);
  // The tab Build has its own way back to the method's network.
  const isByHand = Boolean(state.hand) && state.view !== "build";
  const useMethod = () => choose({ hand: null, challenge: false });
  const [subject, object] = all.length > 1 ? ["Each", "them"] : ["It", "it"];
  notes.hidden = !all.length && !isByHand;
  rebuild(notes, [all, isByHand], () => [
    ...all.map(([, note]) => make("p", {}, note)),
    ...(all.length ? [line(`${subject} comes back when it can.`, `Forget ${object}`, forgetSetAside)] : []),
    ...(isByHand ? [line("This is the network that you built.", "Use the method's", useMethod)] : []),
  ]);
}

export function startSetAsideNotes() {
  byId("method-summary").after(notes);
  store.onChange(render);
}
