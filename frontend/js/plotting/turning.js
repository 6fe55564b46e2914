/** Turning a surface by keyboard, and turning it back. */

import { clamp } from "../numbers/ranges.js";
import { appearance } from "../page/appearance.js";
import { button } from "../page/dom.js";
import { cameraIn, isAdjusted, onAdjusted, resetZoom, setCamera } from "./plotly.js";

// Both are empirical, in radians.
const STEP = Math.PI / 18;
/** From straight above or below, the picture would flip over. */
const STEEPEST = 1.5;
/** How each key moves the eye, round the surface and up. The surface then turns as if it were dragged that way. */
const ARROWS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {{x: number, y: number, z: number}} eye @param {number[]} steps */
function turned({ x, y, z }, [round, up]) {
  const [distance, bearing] = [Math.hypot(x, y, z), Math.atan2(y, x) + STEP * round];
  const elevation = clamp(Math.asin(z / distance) + STEP * up, -STEEPEST, STEEPEST);
  const level = distance * Math.cos(elevation);
  return { x: level * Math.cos(bearing), y: level * Math.sin(bearing), z: distance * Math.sin(elevation) };
}

/** @param {HTMLElement} plot */
export function startTurning(plot) {
  const reset = () => {
    resetZoom(plot);
    plot.focus({ preventScroll: true });
  };
  const back = Object.assign(button("Reset the view", reset, "small"), { id: "reset-view", hidden: true });
  plot.after(back);
  onAdjusted(() => {
    const turns = Boolean(cameraIn(plot));
    if (back.hidden === (turns && isAdjusted(plot))) back.hidden = !back.hidden;
    if (turns === plot.hasAttribute("tabindex")) return;
    if (turns) plot.tabIndex = 0;
    else plot.removeAttribute("tabindex");
    plot.ariaDescription = turns ? "The arrow keys turn the surface, and Home turns it back." : null;
  });
  plot.addEventListener("keydown", (event) => {
    const [camera, steps] = [cameraIn(plot), Reflect.get(ARROWS, event.key)];
    if (!camera || !(steps || event.key === "Home") || event.altKey || event.metaKey) return;
    // Elsewhere these keys change the width, or turn a lesson's page.
    event.stopPropagation();
    event.preventDefault();
    if (steps) setCamera(plot, { ...camera, eye: turned(camera.eye, steps) });
    else resetZoom(plot);
  });
  // A speaker who has dragged the surface expects the next arrow key to turn the page.
  plot.addEventListener("pointerup", () => {
    if (appearance.presenting || document.body.classList.contains("in-lesson")) plot.blur();
  });
}
