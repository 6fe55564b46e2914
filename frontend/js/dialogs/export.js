/** Taking things home: the network, the pictures and their numbers, the request, and the whole experiment. */

import { addressOf, send } from "../api.js";
import { button, byId, make } from "../dom.js";
import { shown } from "../experiment.js";
import { toast } from "../messages.js";
import { imageOf } from "../plot.js";
import { networkOf, requestOf, targetOf } from "../requests.js";
import { csvOf } from "../series.js";
import { fileFor, fitsInLink, linkFor, state } from "../state.js";

const FORMATS = {
  json: "JSON",
  numpy: "NumPy",
  torch: "PyTorch",
  onnx: "ONNX",
  latex: "LaTeX",
  desmos: "Desmos",
  csv: "CSV",
};
const TOO_LARGE = "These data are too many for a link. Save the experiment from Export, and share that file.";
const dialog = byId("export-dialog", HTMLDialogElement);

/** @param {string} name @param {Blob | string} content A file, or the address of one. */
function download(name, content) {
  const href = typeof content === "string" ? content : URL.createObjectURL(content);
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** The clipboard is closed to a page served over plain HTTP, so the text is shown as well. @param {string} text */
async function offerText(text) {
  if (!dialog.open) dialog.showModal();
  const area = byId("export-text", HTMLTextAreaElement);
  Object.assign(area, { hidden: false, value: text }).select();
  await navigator.clipboard?.writeText(text).catch(() => {});
}

async function share() {
  if (!fitsInLink(state)) return toast(TOO_LARGE);
  const link = new URL(linkFor(state), location.href).href;
  try {
    await navigator.clipboard.writeText(link);
    toast("Link copied. It holds the whole experiment.");
  } catch {
    offerText(link);
  }
}

/** @param {string} format */
async function saveNetwork(format) {
  const response = await send("export", JSON.stringify({ network: shown?.reply.network, format }));
  const file = await response.blob();
  download(/filename="(.+)"/.exec(response.headers.get("Content-Disposition") ?? "")?.[1] ?? "network", file);
  if (format === "desmos" || format === "latex") await offerText(await file.text());
}

/** @returns {[string, string]} */
function currentCall() {
  const body = state.hand ? { target: targetOf(state), network: networkOf(state.hand) } : requestOf(state);
  return [addressOf(state.hand ? "measure" : "approximate"), JSON.stringify(body)];
}

function asCurl() {
  const [address, body] = currentCall();
  // On standard input, the body needs no quoting and may be of any length.
  return `curl -sS '${address}' -H 'Content-Type: application/json' --data-binary @- <<'JSON'\n${body}\nJSON\n`;
}

function asPython() {
  const [address, body] = currentCall();
  if (!state.hand) return `import approxlab\n\nfit = approxlab.approximate(${body})\nprint(fit.errors)\n`;
  return `import httpx\n\nreply = httpx.post("${address}", json=${body})\nprint(reply.json()["errors"])\n`;
}

function asFrame() {
  if (!fitsInLink(state)) throw new Error(TOO_LARGE);
  const address = new URL(`embed${linkFor({ ...state, lesson: "", step: 1 })}`, location.href).href.replaceAll(
    "&",
    "&amp;",
  );
  return `<iframe src="${address}" title="approxlab" width="800" height="600"></iframe>`;
}

/** @param {string} label @param {() => unknown} action */
function offer(label, action) {
  return button(label, async () => {
    byId("export-problem").textContent = "";
    try {
      await action();
    } catch (error) {
      byId("export-problem").textContent = /** @type {Error} */ (error).message;
    }
  });
}

export function startExportDialog() {
  byId("share").onclick = share;
  byId("open-export").onclick = () => {
    byId("export-text").hidden = true;
    dialog.showModal();
  };
  byId("export-network").append(
    ...Object.entries(FORMATS).map(([format, title]) => offer(title, () => saveNetwork(format))),
  );
  for (const [id, title, name] of [
    ["plot", "Plot", "fit"],
    ["curve", "Error curve", "error-curve"],
  ]) {
    const images = /** @type {const} */ (["png", "svg"]).map((format) =>
      offer(`${title} as ${format.toUpperCase()}`, async () =>
        download(`${name}.${format}`, await imageOf(byId(id), format)),
      ),
    );
    const numbers = offer(`${title}'s numbers`, async () => download(`${name}.csv`, await csvOf(id)));
    byId("export-pictures").append(make("div", { className: "row wrapping" }, ...images, numbers));
  }
  byId("export-experiment").append(
    offer("Save", () => download("experiment.json", new Blob([fileFor(state)], { type: "application/json" }))),
    offer("Open…", () => byId("experiment-file").click()),
    offer("As curl", () => offerText(asCurl())),
    offer("As Python", () => offerText(asPython())),
    offer("Embed in a page", () => offerText(asFrame())),
  );
}
