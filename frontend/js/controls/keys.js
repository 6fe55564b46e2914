/** The keyboard, and a presentation clicker. */

import { turnPage } from "../lessons/player.js";
import { appearance } from "../page/appearance.js";
import { byId, make } from "../page/dom.js";
import { forgetTyping } from "../page/inputs.js";
import { store } from "../state/store.js";
import { double, nudge, redraw } from "./size/actions.js";
import { widthSweep } from "./size/sweep.js";

/** @param {1 | -1} direction */
const onward = (direction) => (store.state.lesson ? turnPage(direction) : nudge(direction));
const showKeys = () => byId("keys-dialog", HTMLDialogElement).showModal();

/**
 * The keys as listed, what they do, and the action of each.
 * @type {[string, string, Record<string, () => unknown>][]}
 */
const KEYS = [
  [
    "→  ←",
    "The next or the previous step of a lesson; outside one, wider or narrower",
    { ArrowRight: () => onward(1), ArrowLeft: () => onward(-1) },
  ],
  ["Page Down  Page Up", "The same, for a clicker", { PageDown: () => onward(1), PageUp: () => onward(-1) }],
  ["+  −", "Wider or narrower", { "+": () => nudge(1), "=": () => nudge(1), "-": () => nudge(-1) }],
  ["]  [", "Twice or half the width", { "]": () => double(1), "[": () => double(-1) }],
  ["S", "Sweep through the widths, or pause", { s: () => widthSweep.toggle() }],
  ["R", "A new random draw", { r: redraw }],
  ["B", "The ε band", { b: () => store.update({ band: !store.state.band }) }],
  ["N", "The single nodes", { n: () => store.update({ nodes: !store.state.nodes }) }],
  [
    "P",
    "Present in large type on the full screen; Esc stops",
    { p: () => appearance.setPresenting(), Escape: () => appearance.setPresenting(false) },
  ],
  ["D", "Dark or light", { d: () => appearance.toggleTheme() }],
  ["?", "This list", { "?": showKeys }],
];
/** @type {Record<string, () => unknown>} */
const ACTIONS = Object.assign({}, ...KEYS.map(([, , actions]) => actions));

/** Whether the control in focus has its own use for the key. @param {KeyboardEvent} event */
function isTaken({ target, key }) {
  if (key.startsWith("Page")) return !store.state.lesson && !appearance.presenting;
  if (target instanceof HTMLInputElement && ["range", "checkbox"].includes(target.type))
    return target.type === "range" && key.startsWith("Arrow");
  return target instanceof HTMLInputElement || target instanceof HTMLSelectElement;
}

export function startKeys() {
  byId("key-list").append(...KEYS.flatMap(([keys, meaning]) => [make("dt", {}, keys), make("dd", {}, meaning)]));
  byId("open-keys").onclick = showKeys;
  addEventListener("keydown", (event) => {
    const letter = event.key?.length === 1;
    const action = ACTIONS[letter ? event.key.toLowerCase() : event.key];
    const modified = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
    if (!action || modified || isTaken(event) || document.querySelector("dialog[open]")) return;
    if (letter && !byId("letter-keys", HTMLInputElement).checked) return;
    event.preventDefault();
    forgetTyping();
    action();
  });
}
