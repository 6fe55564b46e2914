/** Applying a choice of target, method or activation, and saying what has been set aside for it. */

/** @import {State} from "../state/settings.js" */
/** @import {ChangeKind} from "../state/store.js" */
import { reconciled } from "../experiment/choices.js";
import { notesOn } from "../experiment/set-aside.js";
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
  const { state } = store;
  const noted = notesOn(state).map(([name]) => String(name));
  store.update({ kept: Object.fromEntries(Object.entries(state.kept).filter(([name]) => !noted.includes(name))) });
  byId("method").focus();
}

function render() {
  const { state } = store;
  const all = notesOn(state);
  const canForget = all.some(([name]) => name in state.kept);
  // The tab Build has its own way back to the method's network.
  const isByHand = Boolean(state.hand) && state.view !== "build";
  const link = (/** @type {string} */ label, /** @type {() => void} */ action) => button(label, action, "small");
  notes.hidden = !all.length && !isByHand;
  rebuild(notes, [all, canForget, isByHand], () => [
    ...all.map(([, note]) => `${note} `),
    ...(all.length ? [`${all.length > 1 ? "Each" : "It"} comes back when it can. `] : []),
    ...(canForget ? [link(all.length > 1 ? "Forget them" : "Forget it", forgetSetAside)] : []),
    ...(isByHand
      ? [
          " This is the network that you built. ",
          link("Use the method's", () => choose({ hand: null, challenge: false })),
        ]
      : []),
  ]);
}

export function startSetAsideNotes() {
  byId("typed-readings").after(notes);
  store.onChange(render);
}
