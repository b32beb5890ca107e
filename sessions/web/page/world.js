// Draws a scene's room and solids. Their places and sizes are exact; the rig's renderer has finer light and texture.
import { css, disc, line, polygon } from "./pen.js";
import { distance, toRoom } from "./space.js";

/** @typedef {import("./space.js").Camera} Camera */

/** The light of the faces across x, y and z, and the size of their tiles along each axis. */
const faces = [
  { light: [0.33, 0.41, 0.48], tiles: [0, 1, 2] },
  { light: [0.27, 0.27, 0.23], tiles: [1, 0, 1] },
  { light: [0.45, 0.54, 0.62], tiles: [2, 1, 0] },
];

/** @param {Pen} pen @param {Camera} camera @param {Room} room */
export function drawRoom(pen, camera, room) {
  faces.forEach(({ light }, axis) => {
    for (const side of [room.min, room.max]) drawFace(pen, camera, room, axis, side[axis], css(light, 0.9), css(light, 0.72));
  });
}

/** @param {Pen} pen @param {Camera} camera @param {Room} room @param {number} axis that crosses it @param {number} at on that axis @param {string} color @param {string} joints */
export function drawFace(pen, camera, { min, max }, axis, at, color, joints) {
  const u = (axis + 1) % 3, v = (axis + 2) % 3;
  const place = (/** @type {number} */ a, /** @type {number} */ b) => Object.assign([0, 0, 0], { [axis]: at, [u]: a, [v]: b });
  polygon(pen, camera.path([place(min[u], min[v]), place(max[u], min[v]), place(max[u], max[v]), place(min[u], max[v])], true), color);
  /** @param {number} along */
  const cuts = (along) => {
    const tile = faces[axis].tiles[along], count = Math.min(200, Math.floor((max[along] - min[along]) / tile));
    return Array.from({ length: count }, (_, i) => (Math.ceil(min[along] / tile) + i) * tile);
  };
  for (const a of cuts(u)) line(pen, camera.path([place(a, min[v]), place(a, max[v])]), joints);
  for (const b of cuts(v)) line(pen, camera.path([place(min[u], b), place(max[u], b)]), joints);
}

/** @param {number} radius @param {(x: number, y: number) => Vec} place */
const circle = (radius, place) => Array.from({ length: 32 }, (_, i) => place(radius * Math.cos((i * Math.PI) / 16), radius * Math.sin((i * Math.PI) / 16)));

/** @param {Pen} pen @param {Camera} camera @param {World} world @param {number} leastPx is the least radius of a sphere */
export function drawSolids(pen, camera, world, leastPx = 0.7) {
  const solids = world.solids ?? [], away = (/** @type {Solid} */ solid) => distance(solid.pose.position, camera.eye.position);
  const inRoom = solids.filter((solid) => !solid.head_fixed).sort((a, b) => away(b) - away(a));
  for (const { pose, radius } of world.room ? inRoom : []) {
    polygon(pen, camera.path(circle(radius, (x, z) => [pose.position[0] + x, 0, pose.position[2] + z]), true), "#0005");
  }
  for (const solid of [...inRoom, ...solids.filter((each) => each.head_fixed)]) {
    const place = (/** @type {Vec} */ local) => (solid.head_fixed ? toRoom(world.eye, toRoom(solid.pose, local)) : toRoom(solid.pose, local));
    if (solid.shape === "sphere") drawSphere(pen, camera, solid, place([0, 0, 0]), leastPx);
    else drawCylinder(pen, camera, solid, place);
  }
}

/** @param {Pen} pen @param {Camera} camera @param {Solid} solid @param {Vec} centre @param {number} leastPx */
function drawSphere(pen, camera, solid, centre, leastPx) {
  const seen = camera.see(centre);
  if (!seen) return;
  const [x, y] = seen.at, radius = Math.max(leastPx, solid.radius * seen.scale);
  const lit = pen.createRadialGradient(x, y - radius / 2, 0, x, y, radius);
  lit.addColorStop(0, css(solid.color));
  lit.addColorStop(1, css(solid.color, solid.head_fixed ? 1 : 0.45));
  disc(pen, seen.at, radius, lit);
}

/** @param {Pen} pen @param {Camera} camera @param {Solid} solid @param {(local: Vec) => Vec} place */
function drawCylinder(pen, camera, solid, place) {
  const half = (solid.thickness ?? 0) / 2, away = (/** @type {number} */ z) => distance(place([0, 0, z]), camera.eye.position);
  const [far, near] = [half, -half].sort((a, b) => away(b) - away(a)).map((z) => circle(solid.radius, (x, y) => place([x, y, z])));
  far.forEach((corner, i) => {
    const next = (i + 1) % far.length;
    polygon(pen, camera.path([corner, far[next], near[next], near[i]], true), css(solid.color, 0.45));
  });
  polygon(pen, camera.path(near, true), css(solid.color, 0.8));
}
