/**
 * Starts the controls and the verdict. A control updates the state (state/store.js), the state becomes a request
 * (experiment/fitting.js), and the views draw the reply. Listeners run in the order in which they are started, here
 * and then in pictures.js.
 *
 * On a slow link this runs seconds before plotly.js has come, so nothing that it imports may import plotting/plotly.js.
 */

import { call } from "./api/client.js";
import { startMethodControls } from "./controls/method.js";
import { startRefusalNote } from "./controls/refusal.js";
import { startSizeControls } from "./controls/size/controls.js";
import { startTargetControls } from "./controls/target/controls.js";
import { setCatalog } from "./experiment/catalog.js";
import { fitting } from "./experiment/fitting.js";
import { onShow } from "./experiment/on-show.js";
import { startImportedCard } from "./importing/card.js";
import { startNetworkChooser } from "./importing/opening.js";
import { holdLinksToLessons, linkNamesLesson, loadLessons } from "./lessons/library.js";
import { appearance } from "./page/appearance.js";
import { pointing } from "./page/definitions.js";
import { watchTyping } from "./page/inputs.js";
import { startMessages } from "./page/messages.js";
import { startMoreSettings } from "./page/more-settings.js";
import { startPresenting } from "./page/presenting.js";
import { withProgress } from "./page/progress.js";
import { startAddressBar } from "./sharing/address-bar.js";
import { opener } from "./sharing/opening.js";
import { tableDialog } from "./tables/dialog.js";
import { startVerdict } from "./verdict/verdict.js";

/** Until there is a plot to say what is on show, the verdict speaks of the newest reply. */
function showReplyUnplotted() {
  if (fitting.shown && document.body.classList.contains("loading")) onShow.set(fitting.shown);
}

async function start() {
  appearance.start();
  startMessages();
  watchTyping();
  startMoreSettings();
  pointing.start();
  await withProgress(Promise.all([call("catalog").then(setCatalog), linkNamesLesson() && loadLessons()]));
  startAddressBar();
  fitting.start();
  fitting.onReply(showReplyUnplotted);
  holdLinksToLessons(() => opener.openLink());
  opener.start();
  startTargetControls();
  startMethodControls();
  startSizeControls();
  startRefusalNote();
  startVerdict();
  startImportedCard();
  startNetworkChooser();
  startPresenting();
  tableDialog.start();
  if (linkNamesLesson()) await loadLessons();
  opener.openLink();
}

export const controlsStarted = start();
