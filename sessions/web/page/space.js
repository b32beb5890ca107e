// Places and turns in the room: metres, x right, y up, -z ahead.

/** @param {Vec} a @param {Vec} b */
export const plus = (a, b, times = 1) => a.map((value, i) => value + times * b[i]);
/** @param {Vec} a @param {Vec} b */
export const minus = (a, b) => plus(a, b, -1);
/** @param {Vec} a @param {Vec} b @param {number} share */
export const between = (a, b, share) => plus(a, minus(b, a), share);
/** @param {Vec} a @param {Vec} b */
export const distance = (a, b) => Math.hypot(...minus(a, b));
/** @param {number} degrees */
export const radians = (degrees) => (degrees * Math.PI) / 180;

/** @param {Vec} a @param {Vec} b */
const product = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];

/** A quaternion that was left unset does not turn. @param {Turn} turn @param {Vec} vector */
export function rotate({ W, V }, vector) {
  const inner = product(V, vector), scale = 2 / (W * W + Math.hypot(...V) ** 2 || 1);
  return plus(plus(vector, inner, scale * W), product(V, inner), scale);
}

/** Takes a place from a body's frame to the room's. @param {Pose} pose @param {Vec} local */
export const toRoom = (pose, local) => plus(pose.position, rotate(pose.orientation, local));

/** Projects the room onto a picture, from an eye's pose. */
export class Camera {
  static nearest = 0.02;

  /** @param {Pose} eye @param {number} fieldOfView vertical, in degrees @param {number} width @param {number} height */
  constructor(eye, fieldOfView, width, height) {
    this.eye = eye;
    this.back = { W: -eye.orientation.W, V: eye.orientation.V };
    this.focal = height / 2 / Math.tan(radians(fieldOfView) / 2);
    this.centre = [width / 2, height / 2];
  }

  /** @param {Vec} place */
  #local(place) {
    return rotate(this.back, minus(place, this.eye.position));
  }

  /** @param {Vec} local */
  #pixel([x, y, z]) {
    return [this.centre[0] - (this.focal * x) / z, this.centre[1] + (this.focal * y) / z];
  }

  /** Returns a place's pixel and the pixels in a metre there, or nothing if it is behind the eye. @param {Vec} place */
  see(place) {
    const local = this.#local(place);
    return -local[2] < Camera.nearest ? undefined : { at: this.#pixel(local), scale: this.focal / -local[2] };
  }

  /** Returns the pixels of a line or an outline, cut off where it passes behind the eye. @param {Vec[]} places */
  path(places, closed = false) {
    const locals = places.map((place) => this.#local(place));
    const depth = (/** @type {Vec} */ local) => -local[2] - Camera.nearest;
    return locals.flatMap((local, i) => {
      const next = locals[closed ? (i + 1) % locals.length : i + 1], kept = depth(local) >= 0 ? [local] : [];
      if (next && depth(local) >= 0 !== depth(next) >= 0) kept.push(between(local, next, depth(local) / (depth(local) - depth(next))));
      return kept.map((point) => this.#pixel(point));
    });
  }
}
