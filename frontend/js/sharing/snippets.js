/** An experiment as text to paste elsewhere: a curl command, Python, or an iframe. */

/** @import {State} from "../state/settings.js" */
import { addressOf } from "../api/client.js";
import { measurementOf, ownNetworkOf, requestOf } from "../experiment/requests.js";
import { fitsInLink, linkFor } from "../state/links.js";

export const TOO_LARGE_FOR_LINK =
  "These data or weights are too many for a link. Save the experiment from Export, and share that file.";

/** The address and the body of the request, without the page's view. @param {State} state */
function plainCall(state) {
  const network = ownNetworkOf(state);
  const body = network ? measurementOf(state, network) : requestOf(state);
  return [addressOf(network ? "measure" : "approximate"), JSON.stringify(body)];
}

/** @param {State} state */
export function asCurl(state) {
  const [address, body] = plainCall(state);
  // On standard input, the body needs no quoting and may be of any length.
  return `curl -sS '${address}' -H 'Content-Type: application/json' --data-binary @- <<'JSON'\n${body}\nJSON\n`;
}

/** @param {State} state */
export function asPython(state) {
  const [address, body] = plainCall(state);
  if (!ownNetworkOf(state)) return `import approxlab\n\nfit = approxlab.approximate(${body})\nprint(fit.errors)\n`;
  return `import httpx\n\nreply = httpx.post("${address}", json=${body})\nprint(reply.json()["errors"])\n`;
}

/** @param {State} state */
export function asFrame(state) {
  if (!fitsInLink(state)) throw new Error(TOO_LARGE_FOR_LINK);
  const address = new URL(`embed${linkFor({ ...state, lesson: "", step: 1 })}`, location.href).href.replaceAll(
    "&",
    "&amp;",
  );
  return `<iframe src="${address}" title="approxlab" width="800" height="600"></iframe>`;
}
