/** What the error curve's plot holds. The picture and the exported numbers are both made from this. */

/** @import {Norm, Role} from "../api/types.js" */
/** @import {Exhibit} from "../experiment/on-show.js" */
/** @import {Series} from "../plotting/csv.js" */
/** @import {State} from "../state/settings.js" */
/** @import {Point} from "./points.js" */
import { kindOf, methodOf, sizedByWidth } from "../experiment/catalog.js";
import { activationName, namesOf } from "./pins.js";

/** @typedef {(point: Point) => number | null | undefined} Reader Reads one quantity from a point, if it has it. */
/** @typedef {{name: string, read: Reader, role: Role, dash: string}} Comparison A line beside the measured errors. */
/** @typedef {{state: State, points: Point[]}} Curve */
/** @typedef {ReturnType<typeof contentsOf>} Contents */

/** @param {Norm} norm @param {State} asked @returns {Comparison[]} */
const comparisonsFor = (norm, asked) => [
  {
    name: methodOf(asked).borrowed_guarantee ?? "Guarantee",
    read: ({ guarantee }) => (guarantee?.norm === norm ? guarantee.value : null),
    role: "theory",
    dash: "dashdot",
  },
  { name: "Expected", read: ({ expected_l2 }) => (norm === "l2" ? expected_l2 : null), role: "theory", dash: "dot" },
  { name: "Held out", read: ({ held_out }) => held_out?.[norm], role: "another", dash: "dot" },
  { name: "True", read: ({ true_errors }) => true_errors?.[norm], role: "target", dash: "dash" },
  { name: "One layer", read: ({ shallow }) => shallow, role: "another", dash: "dot" },
];

/** @param {Exhibit} exhibit @param {Point[]} points Of its own curve. @param {Curve[]} pinned */
export function contentsOf({ reply, asked, standIn }, points, pinned) {
  const norm = reply.guarantee?.norm ?? methodOf(asked).norm ?? asked.norm;
  const states = [...pinned.map(({ state }) => state), asked];
  const names = namesOf(states);
  return {
    norm,
    name: pinned.length ? names[pinned.length] : kindOf(asked) === "data" ? "Fitted" : "Measured",
    points,
    pinned: pinned.map(({ points }, index) => ({ name: names[index], points })),
    /** A floor holds for one layer of one activation, so beside other curves it says for which. */
    whoseFloor: pinned.length ? ` for one ${activationName(asked, states)} layer` : "",
    comparisons: comparisonsFor(norm, asked),
    /** Floors are proven only for the worst error. @type {Reader} */
    readFloor: (point) => (norm === "sup" ? point.floor?.value : null),
    /** The network on show. */
    present: {
      width: sizedByWidth(asked) ? asked.width : (reply.network.width ?? 1),
      errors: standIn?.errors ?? reply.errors,
      rounding_level: reply.details.rounding_level,
    },
  };
}

/** @param {Contents} contents @returns {Series[]} */
export function seriesOf({ norm, name, points, pinned, comparisons, readFloor, whoseFloor, present }) {
  const series = (/** @type {string} */ name, /** @type {Reader} */ read, from = points) => {
    const known = from.filter((point) => typeof read(point) === "number");
    return { name, x: known.map(({ width }) => width), y: known.map(read) };
  };
  /** @type {Reader} */
  const readError = (point) => point.errors[norm];
  return [
    series(name, readError),
    series("Spread", ({ spread }) => spread?.[norm]),
    series(`Floor${whoseFloor}`, readFloor),
    ...comparisons.map(({ name, read }) => series(name, read)),
    ...pinned.map(({ name, points }) => series(name, readError, points)),
    { name: "This network", x: [present.width], y: [present.errors[norm]] },
  ];
}
