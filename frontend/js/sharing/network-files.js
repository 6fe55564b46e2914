/** The network on show as a file, in each format that the server writes. */

import { send } from "../api/client.js";
import { onShow } from "../experiment/on-show.js";
import { actionButton, copyOffer, offerFile } from "./offers.js";

const FORMATS = {
  json: "JSON",
  numpy: "NumPy",
  torch: "PyTorch",
  onnx: "ONNX",
  latex: "LaTeX",
  desmos: "Desmos",
  csv: "CSV",
};
/** These are pasted more often than they are opened, so they are copied at once. */
const PASTED = ["desmos", "latex"];

/** @param {string} format */
async function saveNetwork(format) {
  const { network } = onShow;
  if (!network) throw new Error("There is no network yet.");
  const response = await send("export", JSON.stringify({ network, format }));
  const name = /filename="(.+)"/.exec(response.headers.get("Content-Disposition") ?? "")?.[1] ?? "network";
  await offerFile(name, await response.blob());
  if (PASTED.includes(format)) copyOffer();
}

export const networkButtons = () =>
  Object.entries(FORMATS).map(([format, title]) => actionButton(title, () => saveNetwork(format)));
