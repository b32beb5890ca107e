// The replay viewer.
import { saveAnimation } from "./animation.js";
import { showCaveats, showLog, showRow } from "./details.js";
import { bindKeys, clock, find, oncePerFrame, paint, part, say } from "./dom.js";
import { Panels } from "./panels.js";
import { ask, Reel } from "./reel.js";
import { Scrubber } from "./scrubber.js";
import { Session } from "./session.js";
import { Stage, within } from "./stage.js";
import { TrialList } from "./triallist.js";

/** In seconds: how far back pictures reach, what follows a trial's result, and the longest animation. */
const memory = 6, afterword = 0.5, longestFilm = 60;
/** A link's time is rounded to the microsecond, so a step lands just after an onset. */
const hair = 2e-6;

const canvas = find("stage", HTMLCanvasElement), speed = find("speed", HTMLSelectElement), stage = new Stage();
const redraw = oncePerFrame(draw);
const session = new Session(await overview(), redraw), { duration, columns } = session.facts;
const reel = new Reel(redraw, (why) => { play(false); say("message", `Nothing more can be shown: ${why}.`); });
const list = new TrialList(session, (trial) => seek(trial.start)), scrubber = new Scrubber(session, seek), panels = new Panels(part("panels"), session);

let time = 0, playing = false, lastDrawn = 0, linking = 0, stepping = Promise.resolve();
/** @type {Trial | undefined | null} */
let described = null;

/** Says so on the page if the session cannot be had. @returns {Promise<Overview>} */
async function overview() {
  try {
    return await ask("api/session");
  } catch (error) {
    say("message", `The session cannot be shown: ${error}. Load the page again.`);
    return new Promise(() => {});
  }
}

/** Returns the stretch of a trial, with its feedback. @param {Trial} trial */
const spanOf = (trial) => ({ from: trial.start, to: Math.min(trial.end + afterword, (session.trials[trial.index + 1]?.start ?? Infinity) - hair, duration) });

/** @param {number} at @returns {Moment | undefined} */
function momentAt(at) {
  const trial = session.trialAt(at), clip = reel.cut(Math.max(trial?.start ?? 0, at - memory), at);
  return clip && { session, time: at, trial, ...clip };
}

/** @param {number} now */
function draw(now) {
  const rate = Number(speed.value);
  if (playing && momentAt(time)) {
    time = Math.min(duration, time + (rate * within(now - lastDrawn, 0, 100)) / 1000);
    reel.load(time, Math.min(duration, time + 1 + rate / 2));
    if (time === duration) play(false);
  }
  lastDrawn = now;
  if (playing) redraw();
  const trial = session.trialAt(time), moment = momentAt(time), span = trial && spanOf(trial);
  scrubber.show(time, span && time <= span.to ? span : { from: Math.max(0, time - 2), to: Math.min(duration, time + 2) });
  list.mark(trial);
  if (trial !== described) showRow(columns, (described = trial));
  if (!moment) return;
  paint(canvas, stage.paint, moment);
  panels.draw(moment);
  const frame = moment.frames.at(-1);
  say("clock", `${clock(time, 3)} / ${clock(duration)}`);
  say("scene", frame ? `${frame.scene.name}, shown at ${clock(frame.time, 3)}${frame.missed ? `, ${frame.missed} refreshes late` : ""}` : "nothing was shown yet");
}

/** @param {number} to */
function seek(to) {
  time = within(to, 0, duration);
  changed();
}

function changed() {
  redraw();
  clearTimeout(linking);
  linking = setTimeout(link, 200);
}

/** Keeps the address a link to what is on the stage. */
function link() {
  const { yaw, pitch, range } = stage.orbit, orbit = stage.orbiting ? `&orbit=${[yaw, pitch, range].map((value) => value.toFixed(1))}` : "";
  history.replaceState(null, "", `#t=${time.toFixed(6)}${orbit}`);
}

/** Takes the address as it was asked for, since link may have rewritten it by now. @param {string} address */
function followLink(address) {
  const asked = new URLSearchParams(new URL(address).hash.slice(1)), orbit = asked.get("orbit")?.split(",").map(Number);
  if (orbit?.length === 3 && orbit.every(Number.isFinite)) {
    stage.orbit = { yaw: orbit[0], pitch: orbit[1], range: orbit[2] };
    stage.turn(0, 0);
    setView(true);
  }
  // Rounding may have put the time a hair before a trial's start.
  seek(asked.has("t") ? (Number(asked.get("t")) || 0) + hair / 4 : (session.trials[0]?.start ?? 0));
}

/** @param {boolean} on */
function play(on) {
  if (on && time === duration) time = 0;
  playing = on;
  lastDrawn = performance.now();
  say("play-name", on ? "Pause" : "Play");
  if (on) redraw();
  else linking = setTimeout(link);
}

/** Moves by one refresh, and lands on an onset if one is that near. @param {1 | -1} direction */
function stepFrame(direction) {
  play(false);
  stepping = stepping.then(async () => {
    const period = (session.sittingAt(time)?.setup.display.period_ns || 1e7) / 1e9, aim = within(time + direction * period, 0, duration);
    await reel.load(aim - period, aim + period);
    const onset = reel.cut(aim - period, aim + period / 2)?.frames.findLast((frame) => frame.time > aim - period / 2);
    seek(onset ? onset.time + hair : aim);
  });
}

/** @param {boolean} orbiting */
function setView(orbiting) {
  stage.orbiting = orbiting && session.facts.spatial;
  part("orbit").ariaPressed = String(stage.orbiting);
  canvas.classList.toggle("orbiting", stage.orbiting);
  changed();
}

async function save() {
  const trial = session.trialAt(time), button = find("save", HTMLButtonElement);
  if (!trial) return say("message", "Choose a trial to save.");
  const { from, to } = spanOf(trial), glass = trial.sitting.setup.screen, { participant, name, simulated } = session.facts;
  const film = {
    name: `${simulated ? "simulated-" : ""}${participant}-${name}-row${trial.index + 1}`, from: Math.max(from, to - longestFilm), to,
    speed: Number(speed.value), shape: stage.orbiting ? 16 / 9 : glass.width_cm / glass.height_cm,
  };
  play(false);
  button.disabled = true;
  say("message", "Recording. Keep this tab in view.");
  await reel.load(film.from, film.to);
  say("message", await saveAnimation(film, stage.paint, momentAt).then((file) => `Saved ${file}.`, (error) => `Not saved: ${error.message}.`));
  button.disabled = false;
}

async function copyLink() {
  link();
  // Browsers offer no clipboard to a page from another computer.
  const copied = await navigator.clipboard?.writeText(location.href).then(() => true, () => false);
  say("message", `${copied ? "The link is copied." : "The address bar has the link."} After this run: handeye replay SESSION --at ${time.toFixed(6)}`);
}

/** @param {number} yaw @param {number} pitch @param {number} [zoom] */
function turn(yaw, pitch, zoom) {
  if (stage.orbiting) stage.turn(yaw, pitch, zoom);
  changed();
}

/** @type {Record<string, () => void>} */
const buttons = {
  play: () => play(!playing), back: () => stepFrame(-1), forward: () => stepFrame(1), previous: () => list.step(-1), next: () => list.step(1),
  orbit: () => setView(!stage.orbiting), link: copyLink, save, keys: () => find("help", HTMLDialogElement).showModal(),
  close: () => find("help", HTMLDialogElement).close(),
  overlays: () => { part("overlays").ariaPressed = String((stage.overlays = !stage.overlays)); redraw(); },
};
for (const [id, action] of Object.entries(buttons)) part(id).onclick = action;
const press = (/** @type {string} */ id) => () => part(id).click();
const faster = (/** @type {number} */ steps) => () => { speed.selectedIndex = within(speed.selectedIndex + steps, 0, speed.length - 1); };
bindKeys({
  " ": buttons.play, ArrowLeft: buttons.back, ArrowRight: buttons.forward, ArrowUp: buttons.previous, ArrowDown: buttons.next,
  ShiftArrowLeft: () => seek(time - 1), ShiftArrowRight: () => seek(time + 1), Home: () => seek(0), End: () => seek(duration),
  ",": faster(-1), ".": faster(1), m: press("misses"), x: press("spoiled"),
  o: buttons.overlays, v: buttons.orbit, l: copyLink, e: press("save"), "?": buttons.keys,
  a: () => turn(-5, 0), d: () => turn(5, 0), w: () => turn(0, 5), s: () => turn(0, -5), "+": () => turn(0, 0, 0.85), "-": () => turn(0, 0, 1 / 0.85),
});
canvas.onpointerdown = (event) => canvas.setPointerCapture(event.pointerId);
canvas.onpointermove = (event) => event.buttons && turn(-0.3 * event.movementX, 0.3 * event.movementY);
canvas.addEventListener("wheel", (event) => {
  if (stage.orbiting) event.preventDefault();
  turn(0, 0, 1.1 ** Math.sign(event.deltaY));
}, { passive: false });
addEventListener("hashchange", ({ newURL }) => followLink(newURL));
new ResizeObserver(redraw).observe(canvas);

session.introduce();
say("message", "");
document.title = `${part("title").textContent} · handeye replay`;
part("orbit").hidden = !session.facts.spatial;
showCaveats(session);
showLog(session);
followLink(location.href);
