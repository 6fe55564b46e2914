/** The network on show as a file, in each format that the server writes. */

import { send } from "../api/client.js";
import { onShow } from "../experiment/on-show.js";
import { targetOf } from "../experiment/requests.js";
import { isRelative } from "../numbers/errors.js";
import { actionButton, copyOffer, offerFile } from "./offers.js";

const FORMATS = {
  json: "JSON",
  numpy: "NumPy",
  torch: "PyTorch",
  onnx: "ONNX",
  latex: "LaTeX",
  desmos: "Desmos",
  csv: "CSV",
  c: "C",
  breakpoints: "Breakpoints",
};
/** These are pasted more often than they are opened, so they are copied at once. */
const PASTED = ["desmos", "latex"];

/** A table needs its domain, and the C states its error too, if the network is a fit. @param {string} format */
function contextFor(format) {
  const { exhibit } = onShow;
  if (!exhibit || !["c", "breakpoints"].includes(format) || exhibit.standIn?.errors === null) return {};
  const { reply, asked } = exhibit;
  const measured = format === "c" && { target: targetOf(asked), norm: isRelative(reply) ? "relative" : "sup" };
  return { domain: reply.target.domain, ...measured };
}

/** @param {string} format */
async function saveNetwork(format) {
  const { network } = onShow;
  if (!network) throw new Error("There is no network yet.");
  const response = await send("export", JSON.stringify({ network, format, ...contextFor(format) }));
  const name = /filename="(.+)"/.exec(response.headers.get("Content-Disposition") ?? "")?.[1] ?? "network";
  await offerFile(name, await response.blob());
  if (PASTED.includes(format)) copyOffer();
}

export const networkButtons = () =>
  Object.entries(FORMATS).map(([format, title]) => actionButton(title, () => saveNetwork(format)));
