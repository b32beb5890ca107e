// Catching's own pictures: what is laid over the room, and the flight from above and from the side.
import { ink } from "./dom.js";
import { disc, label, line, ring } from "./pen.js";
import { placeOf, sightLine, throwAt } from "./throw.js";

const ballInk = "#ff5c5c";

/**
 * Draws a throw in any projection, and returns the names and colours of what it drew.
 * @param {Pen} pen @param {Moment} moment @param {(places: Vec[]) => Vec[]} project @param {boolean} fromOutside
 */
export function drawThrow(pen, moment, project, fromOutside) {
  const { path, seen, paddle, gaze, prediction, range } = throwAt(moment), now = moment.frames.at(-1);
  const key = [];
  if (path) {
    line(pen, project(path.whole), "#ffffff38");
    line(pen, project(path.blank), ink.warn, 2, [4, 4]);
    key.push(["hidden ball", ink.warn]);
  }
  for (const stretch of seen) line(pen, project(stretch), ballInk, fromOutside ? 2 : 1);
  if (paddle.length) key.push(["paddle", ink.hand]);
  line(pen, project(paddle), ink.hand, 2);
  line(pen, project(gaze), ink.gaze, 1.25);
  if (prediction) {
    for (const places of [prediction.gaze, prediction.paddle]) line(pen, project(places), ink.predicted, 2.5);
    key.push([prediction.name, ink.predicted]);
  }
  if (!now) return key;
  if (path && now.scene.name === "blank") for (const at of project([path.at(now.time)])) ring(pen, at, 6, ink.warn, 2);
  const sight = sightLine(now.scene.world, range(now));
  if (sight) {
    if (fromOutside) line(pen, project(sight), `${ink.gaze}80`);
    for (const at of project(sight.slice(1))) ring(pen, at, fromOutside ? 4 : 11, ink.gaze, 2);
    key.push(["gaze", ink.gaze]);
  }
  return key;
}

/** Returns the corners of all that a throw can reach, by the protocol. @param {any} settings @param {World | undefined} world */
function bounds(settings, world) {
  const mirror = settings.participant.hand === "left" ? -1 : 1, head = world?.eye.position ?? [0, 0, 0];
  const [x, y, z] = settings.launch.centre_m, [wide, high] = settings.launch.size_m;
  const longest = (Math.max(...settings.timing.pre_blank_ms) + settings.timing.blank_ms + Math.max(...settings.timing.post_blank_ms)) / 1000;
  const apex = y + high / 2 + (settings.room.gravity_m_s2 * longest ** 2) / 8;
  const [standX = 0, standZ = 0] = settings.participant.stand_m ?? [];
  return {
    low: [Math.min(mirror * x + standX - wide / 2, head[0], -1) - 1, 0, z + standZ - 1],
    high: [Math.max(mirror * x + standX + wide / 2, standX + 1) + 1, apex + 0.3, Math.max(head[2], standZ + 1) + 1],
  };
}

/** Returns a painter of the flight along z, against x (from above) or y (from the side). @param {0 | 1} axis @returns {Painter} */
export const planView = (axis) => (pen, width, height, moment) => {
  const now = moment.frames.findLast((frame) => frame.scene.world), { low, high } = bounds(moment.session.facts.settings, now?.scene.world);
  const scale = Math.min((width - 16) / (high[2] - low[2]), (height - 22) / (high[axis] - low[axis]));
  const floor = (height - 18 + scale * (high[axis] - low[axis])) / 2;
  const pixel = (/** @type {Vec} */ place) => [width / 2 + scale * (place[2] - (low[2] + high[2]) / 2), floor - scale * (place[axis] - low[axis])];
  for (let z = Math.ceil(low[2] / 5) * 5; z <= high[2]; z += 5) {
    const [x] = pixel([0, 0, z]);
    line(pen, [[x, floor - scale * (high[axis] - low[axis])], [x, floor]], ink.grid);
    label(pen, `${Math.abs(z)} m`, [x, floor + 10], "center");
  }
  if (axis === 1) line(pen, [pixel(low), pixel([0, 0, high[2]])], ink.dim);
  drawThrow(pen, moment, (places) => places.map(pixel), true);
  if (!now?.scene.world) return;
  disc(pen, pixel(now.scene.world.eye.position), 3.5, ink.text);
  for (const [name, color] of [["paddle", ink.hand], ["ball", ballInk]]) {
    const place = placeOf(now, name);
    if (place) disc(pen, pixel(place), 3.5, color);
  }
};
