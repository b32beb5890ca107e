// Drawing in pixels. A point is [x, y].
import { ink } from "./dom.js";

/** @param {Pen} pen @param {Vec[]} points */
function trace(pen, points) {
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(x, y);
}

/** @param {Pen} pen @param {Vec[]} points @param {string} color @param {number[]} dashes */
export function line(pen, points, color, width = 1, dashes = []) {
  trace(pen, points);
  Object.assign(pen, { strokeStyle: color, lineWidth: width, lineJoin: "round" });
  pen.setLineDash(dashes);
  pen.stroke();
  pen.setLineDash([]);
}

/** @param {Pen} pen @param {Vec[]} points @param {string | CanvasGradient} color */
export function polygon(pen, points, color) {
  trace(pen, points);
  pen.fillStyle = color;
  pen.fill();
}

/** @param {Pen} pen @param {Vec} at @param {number} radius @param {string | CanvasGradient} color */
export function disc(pen, [x, y], radius, color) {
  pen.beginPath();
  pen.arc(x, y, Math.max(0, radius), 0, 2 * Math.PI);
  pen.fillStyle = color;
  pen.fill();
}

/** @param {Pen} pen @param {Vec} at @param {number} radius @param {string} color */
export function ring(pen, [x, y], radius, color, width = 1) {
  pen.beginPath();
  pen.arc(x, y, Math.max(0, radius), 0, 2 * Math.PI);
  Object.assign(pen, { strokeStyle: color, lineWidth: width });
  pen.stroke();
}

/** @param {Pen} pen @param {Vec} at @param {number} radius @param {string} color */
export function cross(pen, [x, y], radius, color, width = 1.25) {
  line(pen, [[x - radius, y - radius], [x + radius, y + radius]], color, width);
  line(pen, [[x - radius, y + radius], [x + radius, y - radius]], color, width);
}

/** @param {Pen} pen @param {string} text @param {Vec} at @param {CanvasTextAlign} align */
export function label(pen, text, [x, y], align = "left", color = ink.dim) {
  Object.assign(pen, { fillStyle: color, textAlign: align, textBaseline: "middle" });
  pen.fillText(text, x, y);
}

/** Marks a trial: a dot for a success, a cross for a failure. @param {Pen} pen @param {Vec} at @param {Trial} trial */
export function outcomeMark(pen, at, trial, radius = 2.2) {
  if (trial.success === false) cross(pen, at, radius, ink.bad);
  else disc(pen, at, radius, trial.success ? ink.good : ink.dim);
}

/** Writes names in their colours, in a row on a dark band. @param {Pen} pen @param {string[][]} entries @param {Vec} at */
export function legend(pen, entries, [x, y]) {
  for (const [name, color] of entries) {
    const width = pen.measureText(name).width + 12;
    pen.fillStyle = "#000b";
    pen.fillRect(x, y - 10, width, 20);
    label(pen, name, [x + 6, y], "left", color);
    x += width;
  }
}

/** Turns linear light into a screen's level, from 0 to 255. @param {number} light */
export function level(light) {
  const share = Math.min(1, Math.max(0, light));
  return 255 * (share <= 0.0031308 ? 12.92 * share : 1.055 * share ** (1 / 2.4) - 0.055);
}

/** Turns a scene's colour into CSS. @param {Light} color */
export const css = ([red, green, blue, opacity = 1], gain = 1) => `rgb(${level(gain * red)} ${level(gain * green)} ${level(gain * blue)} / ${opacity})`;
