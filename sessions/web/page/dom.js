// Small helpers for the page. Text only ever enters it as text nodes, never as markup.

/** The colours of every drawing. Outcomes also differ in shape, and the hues suit colour-blind eyes. */
export const ink = {
  text: "#c9d1d9", dim: "#8791a0", grid: "#252b35", good: "#4cc2a4", bad: "#f0705a", warn: "#e3b341",
  accent: "#6ca8f5", gaze: "#7fe0ff", predicted: "#d99bff", hand: "#f5a65b",
};

export const smallFont = "12px system-ui, sans-serif";

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
export function make(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children);
  return element;
}

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 */
export function find(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`the page lacks #${id}`);
  return element;
}

/** @param {string} id */
export const part = (id) => find(id, HTMLElement);

/** Leaves unchanged text alone, so that selections last and screen readers stay quiet.
 * @param {string} id @param {string} text */
export function say(id, text) {
  if (part(id).textContent !== text) part(id).textContent = text;
}

/** Does for children what say does for text. @param {string} id @param {HTMLElement[]} children */
export function fill(id, children) {
  const old = part(id).children;
  if (old.length !== children.length || children.some((child, i) => !child.isEqualNode(old[i]))) part(id).replaceChildren(...children);
}

/** Gives seconds as 1:02:03 or 2:03, with so many decimals. @param {number} seconds */
export function clock(seconds, decimals = 0) {
  const ms = Math.round(Math.max(0, seconds) * 1000), hours = Math.floor(ms / 36e5);
  const rest = new Date(ms % 36e5).toISOString().slice(14, decimals ? 20 + decimals : 19);
  return hours ? `${hours}:${rest}` : rest.replace(/^0/, "");
}

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/**
 * Clears a canvas, sized to its box at the screen's own resolution, and draws on it in CSS pixels.
 * @param {HTMLCanvasElement} canvas @param {Painter} painter @param {Moment} moment
 */
export function paint(canvas, painter, moment) {
  const { clientWidth, clientHeight } = canvas, pen = canvas.getContext("2d");
  if (!pen || !clientWidth || !clientHeight) return;
  const width = Math.round(clientWidth * devicePixelRatio), height = Math.round(clientHeight * devicePixelRatio);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  pen.clearRect(0, 0, width, height);
  pen.save();
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = smallFont;
  painter(pen, clientWidth, clientHeight, moment);
  pen.restore();
}

/** Returns a function that runs work at the next frame, once however often it is called. @param {(now: number) => void} work */
export function oncePerFrame(work) {
  let asked = false;
  return () => {
    if (!asked) requestAnimationFrame((now) => { asked = false; work(now); });
    asked = true;
  };
}

/** Binds single keys, except while the user types or a dialog is open. @param {Record<string, () => void>} actions */
export function bindKeys(actions) {
  addEventListener("keydown", (event) => {
    const target = /** @type {Element} */ (event.target);
    const typing = target.matches("input[type=text], textarea") || (target.matches("select") && /^(Arrow|Page|Home|End)/.test(event.key));
    const presses = event.key === " " && target.matches("button:not([role=option]), input[type=checkbox], summary, select");
    const action = actions[event.key.length === 1 ? event.key.toLowerCase() : (event.shiftKey ? "Shift" : "") + event.key];
    if (!action || typing || presses || event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    action();
  });
}
