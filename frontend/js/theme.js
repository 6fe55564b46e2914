/** How the page looks: light or dark, and presenting or not. Neither is part of the experiment. */

import { byId, debounced } from "./dom.js";

const STORED = "approxlab-theme";
const systemDark = matchMedia("(prefers-color-scheme: dark)");
/** @type {(() => void)[]} */
const listeners = [];
/** @type {string | null} */
let chosen = null;

/** @param {() => void} listener */
export function onLookChange(listener) {
  listeners.push(listener);
}

const presenting = () => document.body.classList.contains("presenting");

/** Changes whenever the plots must be drawn again for the page's look. */
export const lookKey = () => `${document.documentElement.dataset.theme} ${presenting()} ${innerWidth} ${innerHeight}`;

function apply() {
  const theme = chosen ?? (systemDark.matches ? "dark" : "light");
  document.documentElement.dataset.theme = theme;
  byId("theme").textContent = theme === "dark" ? "Light" : "Dark";
  byId("present").textContent = presenting() ? "Stop presenting" : "Present";
  for (const listener of listeners) listener();
}

export function toggleTheme() {
  chosen = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
  apply();
  withStorage((storage) => storage.setItem(STORED, String(chosen)));
}

export function setPresenting(on = !presenting()) {
  document.body.classList.toggle("presenting", on);
  // A browser may refuse the full screen; the large type still helps.
  if (on) document.documentElement.requestFullscreen?.().catch(() => {});
  else if (document.fullscreenElement) document.exitFullscreen();
  apply();
}

/** A framed page may be denied storage. @param {(storage: Storage) => void} action */
function withStorage(action) {
  try {
    action(localStorage);
  } catch {
    // The choice then lasts until the page is closed.
  }
}

export function startTheme() {
  withStorage((storage) => {
    chosen = storage.getItem(STORED);
  });
  systemDark.onchange = apply;
  byId("theme").onclick = toggleTheme;
  byId("present").onclick = () => setPresenting();
  document.onfullscreenchange = () => document.fullscreenElement || setPresenting(false);
  addEventListener("resize", debounced(150, apply));
  apply();
}
