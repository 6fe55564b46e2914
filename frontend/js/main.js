/**
 * Starts each part of the page. A control updates the state (state/store.js), the state becomes a request
 * (experiment/fitting.js), and the views draw the reply. Listeners run in the order in which they are started here.
 */

import { call } from "./api/client.js";
import { startKeys } from "./controls/keys.js";
import { startMethodControls } from "./controls/method.js";
import { startRefusalNote } from "./controls/refusal.js";
import { startSizeControls } from "./controls/size/controls.js";
import { startTargetControls } from "./controls/target/controls.js";
import { ErrorCurvePanel } from "./error-curve/panel.js";
import { setCatalog } from "./experiment/catalog.js";
import { fitting } from "./experiment/fitting.js";
import { startImportedCard } from "./importing/card.js";
import { startNetworkChooser } from "./importing/opening.js";
import { loadLessons } from "./lessons/library.js";
import { startLessons } from "./lessons/player.js";
import { startStepCopying } from "./lessons/step-markdown.js";
import { appearance } from "./page/appearance.js";
import { watchTyping } from "./page/inputs.js";
import { startMessages } from "./page/messages.js";
import { startPresenting } from "./page/presenting.js";
import { withProgress } from "./page/progress.js";
import { startAddressBar } from "./sharing/address-bar.js";
import { startExportDialog } from "./sharing/export-dialog.js";
import { opener } from "./sharing/opening.js";
import { Stage } from "./stage/stage.js";
import { tableDialog } from "./tables/dialog.js";
import { startVerdict } from "./verdict/verdict.js";

appearance.start();
startMessages();
watchTyping();
await withProgress(Promise.all([call("catalog").then(setCatalog), loadLessons()]));
startAddressBar();
fitting.start();
opener.start();
startLessons();
startTargetControls();
startMethodControls();
startSizeControls();
startRefusalNote();
startVerdict();
startImportedCard();
startNetworkChooser();
startPresenting();
new Stage().start();
new ErrorCurvePanel().start();
tableDialog.start();
startExportDialog();
startStepCopying();
startKeys();
opener.openLink();
