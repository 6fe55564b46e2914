/** Pictures into a video, by the browser's MediaRecorder. Unlike WebCodecs, that also works over plain HTTP. */

import { make } from "../../page/dom.js";
import { colour, fontFamily } from "../../plotting/style.js";
import { sleep } from "../../timing.js";

/** @typedef {{image: string, heading: string, width: number, caption: string}} Frame `image` is an address. */

/** The most widely played comes first. Firefox writes only the last. */
const TYPES = ["video/mp4;codecs=avc1", "video/webm;codecs=vp8"];
// All of these are empirical. Lengths are in the video's pixels.
const LARGEST_PICTURE = { width: 1920, height: 920 };
const [BAND, TYPE_SIZE, INDENT] = [80, 34, 24];
const [FRAME_MS, LAST_FRAME_MS] = [300, 1500];
/** A picture is painted again this often, because an encoder sharpens a still picture as it goes on. */
const REPAINT_MS = 100;
const BITS_PER_SECOND = 6e6;

/** How much a plot of this size is enlarged to fill the video. @param {{width: number, height: number}} size */
export const magnificationFor = ({ width, height }) =>
  Math.min(LARGEST_PICTURE.width / width, LARGEST_PICTURE.height / height);

/** @param {Frame} frame */
async function pictureOf({ image }) {
  const picture = make("img", { src: image });
  await picture.decode();
  return picture;
}

/** @param {CanvasRenderingContext2D} pen @param {Frame} frame @param {HTMLImageElement} picture */
function paint(pen, { heading, width: nodes, caption }, picture) {
  const { width, height } = pen.canvas;
  pen.fillStyle = colour("card");
  pen.fillRect(0, 0, width, height);
  pen.drawImage(picture, 0, BAND);
  Object.assign(pen, { fillStyle: colour("ink"), textBaseline: "middle" });
  const room = width - 2 * INDENT;
  for (const [words, down] of /** @type {const} */ ([
    [`${heading}  ·  Width ${nodes}`, BAND / 2],
    [caption, height - BAND / 2],
  ])) {
    pen.font = `${TYPE_SIZE}px ${fontFamily()}`;
    const shrinkage = Math.max(0.6, Math.min(1, room / pen.measureText(words).width));
    pen.font = `${TYPE_SIZE * shrinkage}px ${fontFamily()}`;
    pen.fillText(words, INDENT, down, room);
  }
}

/** It takes as long as the video lasts. @param {Frame[]} frames @param {AbortSignal} signal */
export async function videoOf(frames, signal) {
  const mimeType = TYPES.find((type) => MediaRecorder.isTypeSupported(type));
  if (!mimeType) throw new Error("This browser can record neither MP4 nor WebM.");
  const first = await pictureOf(frames[0]);
  // H.264 needs even sides.
  const [width, height] = [first.width, first.height + 2 * BAND].map((side) => side - (side % 2));
  const canvas = make("canvas", { width, height });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
  paint(pen, frames[0], first);
  const stream = canvas.captureStream();
  const recorder = new MediaRecorder(stream, { mimeType, videoBitsPerSecond: BITS_PER_SECOND });
  /** @type {Promise<Blob>} */
  const recorded = new Promise((resolve) => recorder.addEventListener("dataavailable", ({ data }) => resolve(data)));
  recorder.start();
  try {
    for (const frame of frames) {
      const picture = await pictureOf(frame);
      for (let shown = 0; shown < (frame === frames.at(-1) ? LAST_FRAME_MS : FRAME_MS); shown += REPAINT_MS) {
        paint(pen, frame, picture);
        await sleep(REPAINT_MS);
        signal.throwIfAborted();
      }
    }
    if (recorder.state === "inactive") throw new Error("The browser's video encoder stopped.");
  } finally {
    recorder.stop();
    for (const track of stream.getTracks()) track.stop();
  }
  return new Blob([await recorded], { type: mimeType.split(";")[0] });
}
