/** The colours and sizes that all plots share. They are read from the page's CSS, so they follow its theme. */

/** @import {Role} from "../api/types.js" */

/** The root font size in css/theme.css. Sizes in plots are given for this. */
const USUAL_FONT_PX = 14;

/** @param {Role | "ink" | "soft" | "line" | "card"} name @param {number} opacity */
export function colour(name, opacity = 1) {
  const hex = getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
  return `rgba(${[1, 3, 5].map((at) => Number.parseInt(hex.slice(at, at + 2), 16))},${opacity})`;
}

/** How much larger than usual type and lines are. */
export const scale = () => Number.parseFloat(getComputedStyle(document.documentElement).fontSize) / USUAL_FONT_PX;

/** Plotly reads a subset of HTML in its labels, so users' text must pass through here. @param {string} text */
export const asText = (text) => text.replace(/[&<>%]/g, (sign) => `&#${sign.charCodeAt(0)};`);

/** The margins of the stage's plot, in pixels. What is drawn beneath it can line up with them. */
export const margins = () => ({ l: 64 * scale(), r: 12, t: 28 * scale(), b: 38 * scale() });
