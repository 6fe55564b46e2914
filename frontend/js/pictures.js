/** Starts the parts of the page that need plotly.js, and those that nobody can use before they have seen a plot. */

import { startKeys } from "./controls/keys.js";
import { ErrorCurvePanel } from "./error-curve/panel.js";
import { loadLessons } from "./lessons/library.js";
import { startLessons } from "./lessons/player.js";
import { startStepCopying } from "./lessons/step-markdown.js";
import { controlsStarted } from "./main.js";
import { byId } from "./page/dom.js";
import { keepingBanner } from "./page/messages.js";
import { startExportDialog } from "./sharing/export-dialog.js";
import { Stage } from "./stage/stage.js";
import { store } from "./state/store.js";

/** @param {...string} ids Buttons that have had nothing to do until now. */
function enable(...ids) {
  for (const id of ids) byId(id, HTMLButtonElement).disabled = false;
}

/** Tell the parts that have just started what the state is. Nothing has changed, so no message is out of date. */
const catchUp = () => keepingBanner(() => store.settle());

function startPlots() {
  document.body.classList.remove("loading");
  new Stage().start();
  new ErrorCurvePanel().start();
  startExportDialog();
  startStepCopying();
  startKeys();
  enable("share", "open-export", "open-keys");
  catchUp();
}

async function startPlayer() {
  await loadLessons();
  startLessons();
  enable("open-lessons");
  if (store.state.lesson) catchUp();
}

async function start() {
  // A lesson lays the page out in its own way, so it goes before the plots. Otherwise its text would only delay them.
  const inLesson = Boolean(store.state.lesson);
  if (inLesson) await startPlayer();
  startPlots();
  if (!inLesson) await startPlayer();
  // The typeface for mathematics is half as large as plotly.js, so it comes last.
  document.documentElement.classList.add("with-maths-font");
}

await controlsStarted;
if ("Plotly" in globalThis) start();
else byId("loading").textContent = "The plots could not be loaded. Reload the page to try again.";
