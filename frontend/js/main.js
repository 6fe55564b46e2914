/** Starts each part of the page. They meet only through the state, and through the reply on show. */

import { loadCatalog } from "./catalog.js";
import { startMethodControls } from "./controls/method.js";
import { startSizeControls } from "./controls/size.js";
import { startTargetControls } from "./controls/target.js";
import { startExportDialog } from "./dialogs/export.js";
import { startTableDialog } from "./dialogs/table.js";
import { byId } from "./dom.js";
import { startErrorCurve } from "./error-curve.js";
import { startExperiment } from "./experiment.js";
import { startKeys } from "./keys.js";
import { loadLessons, startLessons } from "./lessons.js";
import { withProgress } from "./messages.js";
import { openLink, startOpening } from "./opening.js";
import { startStage } from "./stage.js";
import { linkFor, onChange, state } from "./state.js";
import { startTheme } from "./theme.js";
import { startVerdict } from "./verdict.js";

document.body.classList.toggle("embedded", location.pathname.endsWith("/embed"));
startTheme();
await withProgress(Promise.all([loadCatalog(), loadLessons()]));
startExperiment();
startOpening();
startLessons();
startTargetControls();
startMethodControls();
startSizeControls();
startVerdict();
startStage();
startErrorCurve();
startTableDialog();
startExportDialog();
startKeys();
onChange(() => byId("open-full").setAttribute("href", `./${linkFor(state)}`));
openLink();
