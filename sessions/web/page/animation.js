// Saves a stretch of the stage as a video, made by the browser's own encoder.
import { clock, ink, make, smallFont } from "./dom.js";
import { legend } from "./pen.js";

const height = 720, scale = 1.5;
/** MP4 comes first, since every slide program plays it. */
const types = [["video/mp4;codecs=avc1", "mp4"], ["video/webm", "webm"]];

/**
 * @param {{name: string, from: number, to: number, speed: number, shape: number}} film shape is width over height
 * @param {Painter} painter @param {(time: number) => Moment | undefined} momentAt
 */
export async function saveAnimation({ name, from, to, speed, shape }, painter, momentAt) {
  const width = 2 * Math.round((height * shape) / 2), canvas = make("canvas", { width, height }), pen = canvas.getContext("2d");
  const [mimeType, extension] = types.find(([type]) => MediaRecorder.isTypeSupported(type)) ?? [];
  if (!pen || !mimeType) throw new Error("this browser cannot record video");
  const recorder = new MediaRecorder(canvas.captureStream(), { mimeType, videoBitsPerSecond: 8e6 });
  /** @type {Promise<Blob>} */
  const recorded = new Promise((resolve, reject) => {
    recorder.ondataavailable = ({ data }) => resolve(data);
    recorder.onerror = () => reject(new Error("the browser's encoder failed"));
  });
  recorder.start();
  // The first picture is held until the encoder has started. A long stall, as in a hidden tab, skips little.
  let started = false;
  recorder.onstart = () => { started = true; };
  for (let time = from, last = performance.now(); time <= to && recorder.state === "recording";) {
    const moment = momentAt(time);
    pen.fillRect(0, 0, width, height);
    pen.save();
    pen.scale(scale, scale);
    pen.font = smallFont;
    pen.save();
    if (moment) painter(pen, width / scale, height / scale, moment);
    pen.restore();
    legend(pen, [[`${clock(time - from, 2)} at ${speed}×`, ink.text]], [width / scale - 110, 18]);
    pen.restore();
    const now = await new Promise(requestAnimationFrame);
    if (started) time += (speed * Math.min(Math.max(0, now - last), 250)) / 1000;
    last = now;
  }
  recorder.stop();
  const href = URL.createObjectURL(await recorded), download = `${name}.${extension}`;
  make("a", { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  return download;
}
