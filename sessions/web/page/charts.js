// Charts of the trials up to a moment.
import { ink } from "./dom.js";
import { targetsOf } from "./glass.js";
import { disc, label, line, outcomeMark, polygon, ring } from "./pen.js";
import { numbered, successRate } from "./session.js";

/** How many trials a chart of single trials shows. */
const shownTrials = 100;
/** A line through the whole session has no more points than a chart has pixels. */
const linePoints = 300;

/** Returns how many trials a running rate spans: more in a long session, whose line would else be a blur. @param {Moment["session"]} session */
export const rateWindow = ({ facts, trials }) => [20, 50, 200].find((span) => Math.max(facts.planned, trials.length) <= 50 * span) ?? 500;

/**
 * Draws a grid for trials against values, and returns the map from those to pixels.
 * @param {Pen} pen @param {number} width @param {number} height @param {Trial[]} trials @param {number[]} values that must fit
 */
function axes(pen, width, height, trials, values) {
  const least = values.reduce((a, b) => Math.min(a, b)), most = values.reduce((a, b) => Math.max(a, b));
  const rough = (most - least || Math.abs(most) || 1) / (height > 130 ? 4 : 2), power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const low = Math.floor(least / step), high = Math.max(low + 1, Math.ceil(most / step));
  const first = trials[0].index, span = Math.max(trials[trials.length - 1].index - first, 19), left = 38, right = width - 8, bottom = height - 20;
  /** @param {Trial} trial @param {number} value */
  const pixel = (trial, value) => [left + 4 + ((right - left - 8) * (trial.index - first)) / span, bottom - ((bottom - 8) * (value / step - low)) / (high - low)];
  for (let tick = low; tick <= high; tick++) {
    const [, y] = pixel(trials[0], tick * step);
    line(pen, [[left, y], [right, y]], ink.grid);
    label(pen, String(Number((tick * step).toPrecision(6))), [left - 6, y], "right");
  }
  label(pen, `row ${first + 1}`, [left, height - 7]);
  label(pen, String(first + span + 1), [right, height - 7], "right");
  return { pixel, left, right };
}

/** @param {Pen} pen @param {number} width @param {number} height */
const empty = (pen, width, height) => label(pen, "Nothing yet", [width / 2, height / 2], "center");

/** One mark for each of the last trials. @param {string} column @param {number} [reference] is drawn as a line @returns {Painter} */
export const byTrial = (column, reference) => (pen, width, height, { session, trial }) => {
  const trials = session.upTo(trial, shownTrials), known = trials.filter(({ row }) => typeof row[column] === "number");
  if (!known.length) return empty(pen, width, height);
  const { pixel, left, right } = axes(pen, width, height, trials, known.map(({ row }) => row[column]).concat(reference ?? []));
  if (reference !== undefined) {
    const [, y] = pixel(trials[0], reference);
    line(pen, [[left, y], [right, y]], ink.dim, 1, [4, 4]);
  }
  for (const each of known) {
    const at = pixel(each, each.row[column]);
    outcomeMark(pen, at, each);
    if (each.spoiled) ring(pen, at, 5, ink.warn, 1.5);
  }
};

/** @type {Painter} */
export function runningRate(pen, width, height, { session, trial }) {
  if (!trial) return empty(pen, width, height);
  const trials = session.spreadTo(trial, linePoints), { pixel } = axes(pen, width, height, trials, [0, 100]), span = rateWindow(session);
  const points = trials.map((each) => pixel(each, 100 * successRate(session.upTo(each, span))));
  line(pen, points, ink.good, 1.25);
  disc(pen, points[points.length - 1], 3, ink.good);
}

/** The belief model's running estimates, with their 95% intervals. @type {Painter} */
export function estimates(pen, width, height, { session, trial }) {
  if (!trial) return empty(pen, width, height);
  const trials = session.spreadTo(trial, linePoints);
  // The first intervals are very wide, so the scale follows the latest and cuts off the rest.
  const top = Math.ceil(2 * Math.max(1, trial.row.phi_high, trial.row.lambda_high)) / 2, narrow = width < 280, heading = narrow ? 32 : 16;
  pen.translate(0, heading);
  const { pixel } = axes(pen, width, height - heading, trials, [0, top]);
  [["phi", "φ", ink.accent], ["lambda", "λ", ink.hand]].forEach(([name, letter, color], i) => {
    const curve = (/** @type {string} */ column) => trials.map((each) => pixel(each, Math.min(top, each.row[column] ?? NaN)));
    polygon(pen, [...curve(`${name}_low`), ...curve(`${name}_high`).reverse()], `${color}30`);
    line(pen, curve(name), color, 1.5);
    const [mode, low, high] = ["", "_low", "_high"].map((end) => trial.row[name + end]?.toFixed(2));
    label(pen, `${letter} ${mode} [${low}, ${high}]`, narrow ? [4, 15 * i - 24] : [4 + (i * width) / 2, -8], "left", color);
  });
}

/** The belief in each target before the trial. The one that came is bright. @type {Painter} */
export function beliefs(pen, width, height, { trial }) {
  if (!trial) return empty(pen, width, height);
  const all = numbered(trial, "belief"), slot = width / all.length, bottom = height - 18, top = Math.max(0.5, ...all);
  all.forEach((belief, i) => {
    const came = trial.row.target === i + 1, bar = ((bottom - 18) * belief) / top, middle = slot * (i + 0.5);
    pen.fillStyle = came ? ink.accent : `${ink.accent}48`;
    pen.fillRect(middle - 0.32 * slot, bottom - bar, 0.64 * slot, bar);
    label(pen, `${Math.round(100 * belief)}%`, [middle, bottom - bar - 9], "center", came ? ink.text : ink.dim);
    label(pen, String(i + 1), [middle, height - 7], "center");
  });
}

/** @param {Pen} pen @param {Trial[]} trials @param {(row: Trial["row"]) => Vec | false} place */
function scatter(pen, trials, place) {
  trials.forEach((trial, i) => {
    const at = place(trial.row), latest = i === trials.length - 1;
    pen.globalAlpha = latest ? 1 : 0.6;
    if (at) outcomeMark(pen, at, trial, latest ? 3 : 1.8);
    if (at && latest) ring(pen, at, 7, ink.text, 1.5);
  });
}

/** Where the last touches came down, about pointing's targets. @type {Painter} */
export function landings(pen, width, height, { session, trial }) {
  if (!trial) return empty(pen, width, height);
  const { places, hitCM } = targetsOf(session.facts.settings, trial.sitting.setup.screen), ys = places.map(({ y }) => y);
  const across = Math.max(...places.map(({ x }) => Math.abs(x))) + 1.8 * hitCM, middle = (Math.max(...ys) + Math.min(...ys)) / 2;
  const scale = Math.min(width / 2 / across, height / 2 / (Math.max(...ys) - middle + 1.8 * hitCM));
  const pixel = (/** @type {number} */ x, /** @type {number} */ y) => [width / 2 + scale * x, height / 2 - scale * (y - middle)];
  for (const { x, y } of places) ring(pen, pixel(x, y), hitCM * scale, ink.dim);
  scatter(pen, session.upTo(trial, 2 * shownTrials), (row) => row.touch_x_cm !== null && pixel(row.touch_x_cm, row.touch_y_cm));
}

/** Where the last balls passed the paddle's centre, seen from behind. @type {Painter} */
export function passes(pen, width, height, { session, trial }) {
  if (!trial) return empty(pen, width, height);
  const radiusCM = 100 * session.facts.settings.paddle.radius_m, scale = Math.min(width, height) / 2 / (2.6 * radiusCM);
  ring(pen, [width / 2, height / 2], radiusCM * scale, ink.hand);
  scatter(pen, session.upTo(trial, 2 * shownTrials), (row) => row.offset_x_cm !== null && [width / 2 + scale * row.offset_x_cm, height / 2 - scale * row.offset_y_cm]);
}
