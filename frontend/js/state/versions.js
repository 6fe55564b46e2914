/** The versions of links and saved experiments, and how each older one becomes the present one. */

/** @typedef {Record<string, unknown>} Stored The settings that a link or a file holds. */

/** It marks a step's number as that of version 1, whose lessons had other steps. No step's id has a colon. */
const RELEASED_STEP = "v1:";

/** The number that a step had in version 1, if that is how it is named. @param {string | number} step */
export const releasedStepIn = (step) =>
  String(step).startsWith(RELEASED_STEP) ? Number(String(step).slice(RELEASED_STEP.length)) : null;

/**
 * The first turns version 1 into version 2, and so on. A link leaves out what was the default when it was written,
 * so a migration fills in each default that has changed since.
 * @type {((stored: Stored) => Stored)[]}
 */
const MIGRATIONS = [
  // In version 1 a slice passes through the centre, and in version 2 through the worst point.
  (stored) => ({ slice: 0.5, ...stored, ...(stored.lesson ? { step: RELEASED_STEP + (stored.step ?? 1) } : {}) }),
  // Version 3 only adds settings.
  (stored) => stored,
];

export const VERSION = MIGRATIONS.length + 1;

/** It throws, with the reason, unless this release can read that stored version. @param {unknown} version */
export function readableVersion(version) {
  const number = Number(version);
  if (number > VERSION) throw new Error("it was made by a newer release of approxlab");
  if (!Number.isInteger(number) || number < 1) throw new Error("it has no version");
  return number;
}

/** The same settings, as the present version stores them. @param {Stored} stored @param {number} version */
export const migrated = (stored, version) =>
  MIGRATIONS.slice(version - 1).reduce((settings, migrate) => migrate(settings), stored);
