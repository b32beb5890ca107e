// What is known of a throw at some moment, for every view of catching.
import { between, distance, plus, rotate } from "./space.js";

/** @param {Frame} frame @param {string} name */
export const placeOf = (frame, name) => frame.scene.world?.solids?.find((solid) => solid.name === name)?.pose.position;

/** @param {Frame} frame */
const inFlight = (frame) => frame.scene.name === "flight" || frame.scene.name === "blank";

/** Returns the line of sight in the room, so many metres long. @param {World | undefined} world @param {number} length */
export function sightLine(world, length) {
  if (!world?.gaze) return undefined;
  return [world.eye.position, plus(world.eye.position, rotate(world.eye.orientation, world.gaze), length / Math.hypot(...world.gaze))];
}

/**
 * Returns the frames of the latest flight so far and, once its trial is recorded, its whole path.
 * @param {Moment} moment
 */
export function throwAt(moment) {
  const end = moment.frames.findLastIndex(inFlight) + 1;
  const frames = moment.frames.slice(moment.frames.slice(0, end).findLastIndex((frame) => !inFlight(frame)) + 1, end);
  const { trial } = moment, recorded = trial && trial.row.launch_time_s != null && !(frames[0]?.time > trial.end);
  const path = recorded ? pathOf(trial, moment.session) : undefined;
  /** A throw that is still in the air has no row yet, so its ball is taken to stay where it vanished. */
  const vanished = frames.findLast((frame, i) => frames[i + 1]?.scene.name === "blank" && frame.scene.name !== "blank");
  /** How far off the ball was, which is where gaze is drawn. @param {Frame} frame */
  const range = (frame) => {
    const ball = placeOf(frame, "ball") ?? path?.at(frame.time) ?? (vanished && placeOf(vanished, "ball")), eye = frame.scene.world?.eye.position;
    return ball && eye && inFlight(frame) ? Math.max(1, distance(ball, eye)) : 6;
  };
  const flying = frames.filter((frame) => !path || frame.time <= path.arrival);
  return {
    path, range,
    /** The stretches over which the ball was seen. */
    seen: stretches(flying.map((frame) => placeOf(frame, "ball"))),
    paddle: flying.flatMap((frame) => [placeOf(frame, "paddle") ?? []]).filter((place) => place.length),
    /** Where gaze went, at the ball's distance. */
    gaze: flying.flatMap((frame) => sightLine(frame.scene.world, range(frame))?.slice(1) ?? []),
    prediction: path && trial ? predictionOf(trial, moment.session, path, frames[0]?.scene.world?.eye.position) : undefined,
  };
}

/** @param {(Vec | undefined)[]} places */
function stretches(places) {
  /** @type {Vec[][]} */
  const all = [[]];
  for (const place of places) {
    if (place) all[all.length - 1].push(place);
    else if (all[all.length - 1].length) all.push([]);
  }
  return all;
}

/** The parabola that a trial's row states, in the time of scenes' onsets. @param {Trial} trial @param {Moment["session"]} session */
function pathOf({ row, sitting }, session) {
  const launch = sitting.start + row.launch_time_s - (sitting.clock + sitting.setup.latency.display_ns) / 1e9;
  const hidden = launch + row.pre_blank_ms / 1000, back = hidden + row.blank_ms / 1000, arrival = back + row.post_blank_ms / 1000;
  const [from, to] = ["launch", "arrival"].map((end) => [..."xyz"].map((axis) => row[`${end}_${axis}_m`]));
  const gravity = session.facts.settings?.room?.gravity_m_s2 ?? 9.8;
  const at = (/** @type {number} */ time) => plus(between(from, to, (time - launch) / (arrival - launch)), [0, gravity / 2, 0], (time - launch) * (arrival - time));
  const span = (/** @type {number} */ start, /** @type {number} */ stop) => Array.from({ length: 41 }, (_, i) => at(start + ((stop - start) * i) / 40));
  return { launch, arrival, at, whole: span(launch, arrival), blank: span(hidden, back) };
}

/**
 * The LSTM's prediction for the blank: where it expected gaze, at the ball's distance, and the paddle.
 * @param {Trial} trial @param {Moment["session"]} session @param {ReturnType<typeof pathOf>} path @param {Vec | undefined} head
 */
function predictionOf(trial, session, path, head) {
  const note = session.notes.find(({ topic, time }) => topic === "prediction" && time > trial.start && time <= trial.end);
  if (!note || !head) return undefined;
  /** @type {{times_s: number[], gaze?: Vec[], paddle?: Vec[], simulated?: boolean}} */
  const { times_s, gaze, paddle, simulated } = note.value;
  return {
    gaze: (gaze ?? []).map((direction, i) => plus(head, direction, distance(head, path.at(path.launch + times_s[i])))),
    paddle: paddle ?? [],
    name: simulated ? "LSTM trained on simulations" : "LSTM's prediction",
  };
}
