// The big picture: what the participant saw, or the room seen from outside.
import { ink } from "./dom.js";
import { drawThrow } from "./flight.js";
import { drawOnGlass } from "./glass.js";
import { drawItems, Sheet } from "./items.js";
import { css, disc, legend, line } from "./pen.js";
import { between, Camera, plus, radians, rotate, toRoom } from "./space.js";
import { drawFace, drawRoom, drawSolids } from "./world.js";

const usualFieldOfView = 60;

/** @param {number} value @param {number} low @param {number} high */
export const within = (value, low, high) => Math.min(high, Math.max(low, value));

export class Stage {
  overlays = true;
  orbiting = false;
  /** The outside camera: degrees round and down, and metres away. */
  orbit = { yaw: -38, pitch: 17, range: 22 };

  /** @param {number} yaw @param {number} pitch @param {number} zoom */
  turn(yaw, pitch, zoom = 1) {
    const { orbit } = this;
    this.orbit = { yaw: orbit.yaw + yaw, pitch: within(orbit.pitch + pitch, 1, 89), range: within(orbit.range * zoom, 1.5, 60) };
  }

  /** @type {Painter} */
  paint = (pen, width, height, moment) => {
    const glass = moment.session.sittingAt(moment.time)?.setup.screen, scene = moment.frames.at(-1)?.scene;
    if (!glass) return;
    const sheet = new Sheet(glass, Math.min(width, (height * glass.width_cm) / glass.height_cm));
    const outside = this.orbiting && scene?.world, size = outside ? { width, height } : sheet;
    pen.translate((width - size.width) / 2, (height - size.height) / 2);
    pen.beginPath();
    pen.rect(0, 0, size.width, size.height);
    pen.clip();
    pen.fillStyle = outside ? "#0b0e13" : css((scene?.background ?? [0, 0, 0]).slice(0, 3));
    pen.fill();
    const key = outside ? this.#fromOutside(pen, width, height, outside, moment) : this.#asSeen(pen, sheet, scene, moment);
    legend(pen, key, [8, size.height - 18]);
    if (moment.session.facts.simulated) legend(pen, [["SIMULATED", ink.warn]], [8, 18]);
  };

  /** @param {Pen} pen @param {Sheet} sheet @param {Scene | undefined} scene @param {Moment} moment */
  #asSeen(pen, sheet, scene, moment) {
    const world = scene?.world;
    let key = /** @type {string[][]} */ ([]);
    if (world) {
      const camera = new Camera(world.eye, world.field_of_view ?? usualFieldOfView, sheet.width, sheet.height);
      if (world.room) drawRoom(pen, camera, world.room);
      // A dimmed room lets the overlays stand out, and keeps a dark lab dark.
      pen.fillStyle = this.overlays ? "#000a" : "#0000";
      pen.fillRect(0, 0, sheet.width, sheet.height);
      drawSolids(pen, camera, world);
      if (this.overlays) key = drawThrow(pen, world.room ? moment : { ...moment, trial: undefined, frames: moment.frames.slice(-1) }, (places) => camera.path(places), false);
    }
    drawItems(pen, sheet, scene?.items ?? [], moment.session);
    return this.overlays && !world ? drawOnGlass(pen, sheet, moment) : key;
  }

  /** @param {Pen} pen @param {number} width @param {number} height @param {World} world @param {Moment} moment */
  #fromOutside(pen, width, height, world, moment) {
    const { yaw, pitch, range } = this.orbit, [a, b] = [radians(yaw) / 2, -radians(pitch) / 2];
    const orientation = { W: Math.cos(a) * Math.cos(b), V: [Math.cos(a) * Math.sin(b), Math.sin(a) * Math.cos(b), -Math.sin(a) * Math.sin(b)] };
    // From afar the camera turns about the middle of the flight, and from close by about the participant.
    const row = moment.trial?.row, head = row?.head_x_m != null ? [row.head_x_m, row.head_y_m, row.head_z_m] : world.eye.position;
    const launch = moment.session.facts.settings?.launch?.centre_m ?? head, mirror = row?.hand === "left" ? -1 : 1;
    const pivot = between(head, [mirror * launch[0], launch[1] + 1, launch[2]], within((range - 4) / 38, 0, 0.45));
    const camera = new Camera({ position: plus(pivot, rotate(orientation, [0, 0, range])), orientation }, (360 / Math.PI) * Math.atan(0.56 * Math.max(0.62, height / width)), width, height);
    if (world.room) drawFace(pen, camera, world.room, 1, world.room.min[1], "#151a21", ink.grid);
    const eye = world.eye.position, seen = camera.see(eye);
    line(pen, camera.path([eye, [eye[0], 0, eye[2]]]), ink.dim, 2);
    line(pen, camera.path([eye, toRoom(world.eye, [0, 0, -0.3])]), ink.text, 2);
    if (seen) disc(pen, seen.at, Math.max(3, 0.1 * seen.scale), ink.text);
    drawSolids(pen, camera, world, 4);
    return this.overlays ? drawThrow(pen, moment, (places) => camera.path(places), true) : [];
  }
}
