// Draws a scene's flat items, as display/render does on the rig.
import { make } from "./dom.js";
import { css, disc, level, ring } from "./pen.js";
import { radians } from "./space.js";

const lineSpacing = 1.35, longestLineEms = 40, largestGratingPx = 512;

/** A screen drawn at some size. */
export class Sheet {
  /** @param {Glass} glass @param {number} width in pixels */
  constructor(glass, width) {
    this.glass = glass;
    this.width = width;
    this.perCM = width / glass.width_cm;
    this.height = glass.height_cm * this.perCM;
  }

  /** @param {Point} place on the glass */
  pixel({ x, y }) {
    return [this.width / 2 + x * this.perCM, this.height / 2 - y * this.perCM];
  }
}

/** @param {Pen} pen @param {Sheet} sheet @param {Item[]} items @param {Moment["session"]} session */
export function drawItems(pen, sheet, items, session) {
  for (const item of items) {
    const [x, y] = sheet.pixel(item.at), size = item.size * sheet.perCM, stroke = (item.stroke ?? 0) * sheet.perCM, color = css(item.color);
    pen.save();
    pen.translate(x, y);
    pen.rotate(item.shape === "text" ? 0 : radians(item.turn ?? 0));
    pen.fillStyle = color;
    switch (item.shape) {
      case "disc":
        disc(pen, [0, 0], size / 2, color);
        break;
      case "ring":
        ring(pen, [0, 0], (size - stroke) / 2, color, stroke);
        break;
      case "cross":
        pen.fillRect(-stroke / 2, -size / 2, stroke, size);
        pen.fillRect(-size / 2, -stroke / 2, size, stroke);
        break;
      case "rectangle":
        pen.fillRect(-size / 2, -stroke / 2, size, stroke);
        break;
      case "text":
        drawText(pen, item.text ?? "", size, sheet.width - 2 * Math.abs(x - sheet.width / 2));
        break;
      case "image":
        drawPicture(pen, tinted(session.image(item.text ?? ""), item.color), size, stroke, item.color[3]);
        break;
      case "grating":
        drawPicture(pen, item.wave && grating(item, item.wave, size), size, size, item.color[3]);
    }
    pen.restore();
  }
}

/** @param {Pen} pen @param {CanvasImageSource | undefined} picture @param {number} width @param {number} height @param {number} opacity */
function drawPicture(pen, picture, width, height, opacity) {
  pen.globalAlpha = opacity;
  if (picture) pen.drawImage(picture, -width / 2, -height / 2, width, height);
}

/** An image's light is multiplied by its item's colour. @param {HTMLImageElement | undefined} image @param {Light} color */
function tinted(image, color) {
  const tint = color.slice(0, 3);
  if (!image || tint.every((light) => light === 1)) return image;
  const canvas = make("canvas", { width: image.naturalWidth, height: image.naturalHeight }), pen = canvas.getContext("2d");
  if (!pen) return image;
  pen.fillStyle = css(tint);
  pen.fillRect(0, 0, canvas.width, canvas.height);
  for (const operation of /** @type {const} */ (["multiply", "destination-in"])) {
    pen.globalCompositeOperation = operation;
    pen.drawImage(image, 0, 0);
  }
  return canvas;
}

/** @param {Pen} pen @param {string} text @param {number} em @param {number} room the width that it may take */
function drawText(pen, text, em, room) {
  Object.assign(pen, { font: `${em}px session, system-ui, sans-serif`, textAlign: "center", textBaseline: "middle" });
  const limit = Math.min(longestLineEms * em, Math.max(em, room - em)), words = new Intl.Segmenter(undefined, { granularity: "word" });
  /** @type {string[]} */
  const lines = [];
  for (const paragraph of text.trimEnd().split(/\r?\n/)) {
    let row = "";
    for (const { segment, isWordLike } of words.segment(paragraph.trim())) {
      if (row && isWordLike && pen.measureText(row + segment).width > limit) {
        lines.push(row);
        row = "";
      }
      row += segment;
    }
    lines.push(row);
  }
  lines.forEach((row, i) => pen.fillText(row.trim(), 0, (i - (lines.length - 1) / 2) * lineSpacing * em));
}

/** @param {Item} item @param {Wave} wave @param {number} size in pixels */
function grating(item, { period, phase, contrast, sigma }, size) {
  const side = Math.min(largestGratingPx, Math.ceil(size * devicePixelRatio) || 1), pixels = new ImageData(side, side), step = item.size / side;
  for (let i = 0; i < side * side; i++) {
    const x = ((i % side) + 0.5 - side / 2) * step, y = (Math.floor(i / side) + 0.5 - side / 2) * step, radius = Math.sqrt(x * x + y * y);
    const envelope = sigma ? Math.exp(-(radius * radius) / (2 * sigma * sigma)) : 1;
    const gain = 1 + contrast * envelope * Math.cos((2 * Math.PI * x) / period + radians(phase));
    for (let channel = 0; channel < 3; channel++) pixels.data[4 * i + channel] = level(gain * item.color[channel]);
    pixels.data[4 * i + 3] = 255 * ((item.size / 2 - radius) / step + 0.5);
  }
  const canvas = make("canvas", { width: side, height: side });
  canvas.getContext("2d")?.putImageData(pixels, 0, 0);
  return canvas;
}
