// What is laid over a flat screen: touches, the finger's reach, gaze, and pointing's targets with their beliefs.
import { ink } from "./dom.js";
import { cross, disc, label, line, ring } from "./pen.js";
import { numbered } from "./session.js";
import { radians } from "./space.js";

/** @typedef {import("./items.js").Sheet} Sheet */

/** How many seconds a touch or a reach stays, and a trail of gaze. */
const lingers = 1.2, gazeTrail = 0.2;

/** Returns where pointing's targets stand, and how near is a hit. @param {any} settings @param {Glass} glass */
export function targetsOf({ layout, scoring }, glass) {
  const radius = glass.distance_cm * Math.tan(radians(layout.radius_deg));
  const places = Array.from({ length: layout.targets }, (_, i) => {
    const direction = radians((layout.spacing_deg * (2 * i + 1 - layout.targets)) / 2);
    return { x: radius * Math.sin(direction), y: radius * Math.cos(direction) };
  });
  return { places, radius, hitCM: Math.hypot(glass.distance_cm, radius) * Math.tan(radians(scoring.hit_radius_deg)) };
}

/** Returns the names and colours of what it drew. @param {Pen} pen @param {Sheet} sheet @param {Moment} moment */
export function drawOnGlass(pen, sheet, moment) {
  const marks = moment.marks.filter((mark) => mark.time > moment.time - lingers), key = [];
  const reading = (moment.frames.at(-1)?.scene.items ?? []).some((item) => (item.text?.length ?? 0) > 24);
  if (moment.session.facts.task === "pointing" && moment.trial && !reading) {
    drawBeliefs(pen, sheet, moment.trial, moment.session.facts.settings);
    key.push(["beliefs and hit radius", ink.accent]);
  }
  const reach = reachOf(moment, marks);
  if (reach.length) {
    line(pen, reach.map(([x, y]) => sheet.pixel({ x, y })), ink.hand, 1.5);
    const [x, y, height] = reach[reach.length - 1];
    ring(pen, sheet.pixel({ x, y }), 4 + Math.min(30, Math.max(0, height)), ink.hand, 1.5);
    const aligned = /^[^#\n]*\balignment\b/m.test(moment.session.sittingAt(moment.time).rig.text ?? "");
    key.push([aligned ? "reach" : "reach (tracker not aligned)", ink.hand]);
  }
  const gaze = marks.flatMap((mark) => (mark.kind === "gaze" && mark.at && mark.time > moment.time - gazeTrail ? [sheet.pixel(mark.at)] : []));
  if (gaze.length) {
    line(pen, gaze, ink.gaze);
    ring(pen, gaze[gaze.length - 1], 11, ink.gaze, 2);
    key.push(["gaze", ink.gaze]);
  }
  for (const { kind, at } of marks) {
    if (kind === "down" && at) cross(pen, sheet.pixel(at), 6, ink.warn, 2);
    if (kind === "move" && at) disc(pen, sheet.pixel(at), 1.5, ink.warn);
  }
  if (marks.some((mark) => mark.kind === "down")) key.push(["touch", ink.warn]);
  const pressed = marks.findLast((mark) => mark.kind === "key_down" && mark.time > moment.time - gazeTrail);
  return pressed ? [...key, [`key: ${pressed.name}`, ink.text]] : key;
}

/**
 * Returns the finger's places in centimetres: its samples or, failing those, the path in the trial's row.
 * @param {Moment} moment @param {Mark[]} marks @returns {Vec[]}
 */
function reachOf({ time, trial }, marks) {
  const samples = marks.flatMap((mark) => (mark.source === "finger" && mark.position ? [mark.position.map((metres) => 100 * metres)] : []));
  if (samples.length) return samples;
  return trial?.row.reach_path_cm && time >= trial.end && time < trial.end + lingers ? JSON.parse(trial.row.reach_path_cm) : [];
}

/** Each target's disc has an area in proportion to the belief in it. @param {Pen} pen @param {Sheet} sheet @param {Trial} trial @param {any} settings */
function drawBeliefs(pen, sheet, trial, settings) {
  const { places, radius, hitCM } = targetsOf(settings, sheet.glass), outward = 1 + (hitCM + 20 / sheet.perCM) / radius;
  numbered(trial, "belief").forEach((belief, i) => {
    const at = sheet.pixel(places[i]);
    disc(pen, at, Math.sqrt(belief) * hitCM * sheet.perCM, `${ink.accent}38`);
    ring(pen, at, hitCM * sheet.perCM, `${ink.accent}70`);
    label(pen, `${Math.round(100 * belief)}%`, sheet.pixel({ x: outward * places[i].x, y: outward * places[i].y }), "center", ink.accent);
  });
}
