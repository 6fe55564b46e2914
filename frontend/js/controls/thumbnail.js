/** Small pictures of presets and activations. */

import { shape } from "../dom.js";

/** @param {number[][]} rows Heights from 0 to 1: one row for a curve, or a square of them. */
export function thumbnail(rows) {
  const frame = { class: "thumbnail", viewBox: "0 0 1 1", preserveAspectRatio: "none", "aria-hidden": "true" };
  if (rows.length === 1) {
    const points = rows[0].map((y, i) => `${i / (rows[0].length - 1)},${1 - y}`).join(" ");
    const look = {
      fill: "none",
      stroke: "currentColor",
      "stroke-width": 1.4,
      "stroke-linejoin": "round",
      "vector-effect": "non-scaling-stroke",
    };
    return shape("svg", frame, shape("polyline", { ...look, points }));
  }
  // One path for each of a few shades keeps the page light.
  const [size, shades] = [1 / rows.length, 8];
  const paths = Array.from({ length: shades }, (_, shade) => {
    const cells = rows.flatMap((row, i) =>
      row.map((z, j) => (z * shades > shade + 0.3 ? `M${j * size} ${1 - i * size}h${size}v${-size}h${-size}z` : "")),
    );
    return shape("path", { d: cells.join(""), fill: "currentColor", opacity: 0.2 });
  });
  return shape("svg", frame, ...paths);
}
