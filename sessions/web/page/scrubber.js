// The viewer's two sliders: one along the session, and one along the trial.
import { find, ink, paint } from "./dom.js";

export class Scrubber {
  #session = find("scrubber", HTMLInputElement);
  #trial = find("fine", HTMLInputElement);
  #held = false;

  /** @param {Moment["session"]} session @param {(time: number) => void} seek */
  constructor(session, seek) {
    this.#session.max = String(session.facts.duration);
    for (const slider of [this.#session, this.#trial]) slider.oninput = () => seek(slider.valueAsNumber);
    this.#trial.onpointerdown = () => { this.#held = true; };
    addEventListener("pointerup", () => { this.#held = false; });
    const strip = find("strip", HTMLCanvasElement);
    new ResizeObserver(() => paint(strip, drawStrip, { session, time: 0, frames: [], marks: [] })).observe(strip);
  }

  /** @param {number} time @param {{from: number, to: number}} span of the trial */
  show(time, { from, to }) {
    if (!this.#held) Object.assign(this.#trial, { min: String(from), max: String(to) });
    for (const slider of [this.#session, this.#trial]) slider.valueAsNumber = time;
  }
}

/** Successes above the line and failures below it, with damage, spoiled trials, notes and sittings marked. @type {Painter} */
function drawStrip(pen, width, height, { session }) {
  const x = (/** @type {number} */ time) => (width * time) / session.facts.duration, middle = height / 2;
  const bar = (/** @type {string} */ color, /** @type {Vec} */ [left, top, wide, high]) => {
    pen.fillStyle = color;
    pen.fillRect(left, top, wide, high);
  };
  bar(ink.grid, [0, middle - 0.5, width, 1]);
  // Trials that would be narrower than a pixel share a bar, whose height is their share.
  const { trials } = session, together = Math.ceil(trials.length / width);
  for (let i = 0; i < trials.length; i += together) {
    const some = trials.slice(i, i + together), left = x(some[0].start), wide = Math.max(0.3, x(some[some.length - 1].end) - left);
    const high = (/** @type {boolean | null} */ result) => (5 * some.filter(({ success }) => success === result).length) / some.length;
    bar(ink.good, [left, middle - 1, wide, -high(true)]);
    bar(ink.bad, [left, middle + 1, wide, high(false)]);
    bar(ink.dim, [left, middle + 1 + high(false), wide, high(null)]);
  }
  for (const { from, to } of session.facts.gaps ?? []) bar(ink.bad, [x(from), 0, Math.max(2, x(to - from)), height]);
  for (const { start } of session.trials.filter(({ spoiled }) => spoiled)) bar(ink.warn, [x(start), height - 4, 3, 4]);
  for (const { time } of session.notes.filter(({ topic }) => topic === "note")) bar(ink.accent, [x(time), 0, 3, 4]);
  for (const { start } of session.sittings.slice(1)) bar(ink.text, [x(start), 0, 1, height]);
}
