/** Share and Export: the link, the network, the pictures and their numbers, the request, and the whole experiment. */

import { send } from "../api/client.js";
import { fitting } from "../experiment/fitting.js";
import { onShow } from "../experiment/on-show.js";
import { button, byId, make } from "../page/dom.js";
import { toast } from "../page/messages.js";
import { csvOf } from "../plotting/csv.js";
import { imageOf } from "../plotting/plotly.js";
import { fitsInLink, linkFor } from "../state/links.js";
import { fileFor } from "../state/saved-file.js";
import { store } from "../state/store.js";
import { standingInWords } from "../verdict/standing.js";
import { asCurl, asFrame, asPython, TOO_LARGE_FOR_LINK } from "./snippets.js";

const FORMATS = {
  json: "JSON",
  numpy: "NumPy",
  torch: "PyTorch",
  onnx: "ONNX",
  latex: "LaTeX",
  desmos: "Desmos",
  csv: "CSV",
};
/** Empirical. A browser does not say when it has finished reading a download, so the file is kept this long. */
const DOWNLOAD_LIFE_MS = 60_000;
/** What a link holds, by how the picture stands to the settings. */
const LINK_NOTES = {
  current: "It holds the whole experiment.",
  draft: "It holds the whole experiment, and opens the finished fit.",
  waiting: "It holds the present settings, whose fit has not come yet.",
  failed: "It holds the present settings, and not the last fit. It opens with the same problem.",
};
const dialog = byId("export-dialog", HTMLDialogElement);

/** @param {string} name @param {Blob | string} content A file, or the address of one. */
function download(name, content) {
  const href = typeof content === "string" ? content : URL.createObjectURL(content);
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_LIFE_MS);
}

/** Copy text, and show it too, as a page served over plain HTTP has no clipboard. @param {string} text */
async function offerText(text) {
  if (!dialog.open) dialog.showModal();
  const area = byId("export-text", HTMLTextAreaElement);
  Object.assign(area, { hidden: false, value: text }).select();
  await navigator.clipboard?.writeText(text).catch(() => {});
}

async function share() {
  if (!fitsInLink(store.state)) return toast(TOO_LARGE_FOR_LINK);
  const link = new URL(linkFor(store.state), location.href).href;
  try {
    await navigator.clipboard.writeText(link);
    toast(`Link copied. ${LINK_NOTES[onShow.standing]}`);
  } catch {
    offerText(link);
  }
}

/** @param {string} format */
async function saveNetwork(format) {
  const { network } = onShow;
  if (!network) throw new Error("There is no network yet.");
  const response = await send("export", JSON.stringify({ network, format }));
  const file = await response.blob();
  download(/filename="(.+)"/.exec(response.headers.get("Content-Disposition") ?? "")?.[1] ?? "network", file);
  if (format === "desmos" || format === "latex") await offerText(await file.text());
}

/** A button whose failure is shown in the dialog. @param {string} label @param {() => unknown} action */
function actionButton(label, action) {
  return button(label, async () => {
    byId("export-problem").textContent = "";
    try {
      await action();
    } catch (error) {
      byId("export-problem").textContent = /** @type {Error} */ (error).message;
    }
  });
}

/** Say which network the buttons give, unless it is simply the answer to the settings. */
function showWhichNetwork() {
  const { exhibit, standing } = onShow;
  const outOfDate = exhibit && (standing === "waiting" || standing === "failed");
  byId("export-standing").textContent = [
    exhibit?.standIn ? `This is ${exhibit.standIn.name}.` : "",
    standingInWords(),
    outOfDate ? "The network and the pictures are those on show; the experiment holds the present settings." : "",
  ]
    .join(" ")
    .trim();
}

export function startExportDialog() {
  onShow.onChange(() => dialog.open && showWhichNetwork());
  fitting.onFailure(() => dialog.open && showWhichNetwork());
  byId("share").onclick = share;
  byId("open-export").onclick = () => {
    byId("export-text").hidden = true;
    showWhichNetwork();
    dialog.showModal();
  };
  byId("export-network").append(
    ...Object.entries(FORMATS).map(([format, title]) => actionButton(title, () => saveNetwork(format))),
  );
  for (const [id, title, name] of [
    ["plot", "Plot", "fit"],
    ["curve", "Error curve", "error-curve"],
  ]) {
    const images = /** @type {const} */ (["png", "svg"]).map((format) =>
      actionButton(`${title} as ${format.toUpperCase()}`, async () =>
        download(`${name}.${format}`, await imageOf(byId(id), format)),
      ),
    );
    const numbers = actionButton(`${title}'s numbers`, async () => download(`${name}.csv`, await csvOf(id)));
    byId("export-pictures").append(make("div", { className: "row wrapping" }, ...images, numbers));
  }
  byId("export-experiment").append(
    actionButton("Save", () =>
      download("experiment.json", new Blob([fileFor(store.state)], { type: "application/json" })),
    ),
    actionButton("Open…", () => byId("experiment-file").click()),
    actionButton("As curl", () => offerText(asCurl(store.state))),
    actionButton("As Python", () => offerText(asPython(store.state))),
    actionButton("Embed in a page", () => offerText(asFrame(store.state))),
  );
}
