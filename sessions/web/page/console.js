// The live console.
import { bindKeys, clock, fill, find, make, oncePerFrame, paint, part, say } from "./dom.js";
import { devices, faults, progress } from "./health.js";
import { Panels } from "./panels.js";
import { Session } from "./session.js";
import { Stage } from "./stage.js";

/** The session speaks twice a second at least, so this many milliseconds of silence are a fault. */
const longestSilence = 3000;
const keptFrames = 900, keptMarks = 200, keptLines = 200;
/** @type {Record<string, string>} */
const deeds = { pause: "Pause asked for", go_on: "Asked to go on", recalibrate: "Recalibration asked for", stop: "Stop asked for" };

const stage = new Stage(), screen = find("stage", HTMLCanvasElement), note = find("note", HTMLInputElement);
const redraw = oncePerFrame(draw);

/** @type {{session: Session, panels: Panels, recalibrates: string, frames: Frame[], marks: Mark[], lines: Line[], lastMissed: number} | undefined} */
let live;
/** @type {Status | undefined} */
let status;
let heard = performance.now(), reported = 0, refused = "", catchingUp = false;

/** Opens the stream. The browser opens a broken one again by itself, but not one that was refused. */
function connect() {
  const stream = new EventSource("api/live");
  stream.addEventListener("refusal", ({ data }) => {
    refused = data;
    report();
  });
  stream.onerror = () => {
    if (!live) refused ||= "NO CONTACT with the session: see the terminal";
    if (stream.readyState === EventSource.CLOSED) setTimeout(connect, 1000);
  };
  stream.onmessage = ({ data }) => {
    take(JSON.parse(data));
    if (status?.over && !catchingUp) stream.close();
  };
}

/** @param {Update} update */
function take(update) {
  if (update.session) begin(update.session, update.recalibrates ?? "");
  if (live) {
    live.session.add(update);
    live.frames = [...live.frames, ...(update.frames ?? [])].slice(-keptFrames);
    live.marks = [...live.marks, ...(update.marks ?? [])].slice(-keptMarks);
    live.lines = [...live.lines, ...(update.lines ?? [])].slice(-keptLines);
    if (status && update.status.missed > status.missed) live.lastMissed = update.status.now;
  }
  status = update.status;
  heard = performance.now();
  refused = "";
  if ((catchingUp = Boolean(update.more))) return;
  // Words are kept up even in a hidden tab, whose title shows a fault. Scenes alone change none of them.
  if (update.session || update.trials?.length || update.notes?.length || update.lines?.length || status.over || heard - reported > 400) report();
  redraw();
}

/** Starts afresh, also after a lost connection. @param {Overview} facts @param {string} recalibrates */
function begin(facts, recalibrates) {
  const session = new Session(facts, redraw);
  live = { session, panels: new Panels(part("panels"), session), recalibrates, frames: [], marks: [], lines: [], lastMissed: -Infinity };
  session.introduce();
  say("recalibrate-name", `Recalibrate ${recalibrates}`.trim());
  say("rate-name", facts.task === "catching" ? "Catch rate" : "Hit rate");
  say("score-name", session.has("total_points") ? "Points" : facts.task === "catching" ? "Catches" : "Successes");
}

function draw() {
  if (!live || !status) return;
  const moment = { session: live.session, time: status.now, frames: live.frames, marks: live.marks, trial: live.session.trials.at(-1) };
  paint(screen, stage.paint, moment);
  live.panels.draw(moment);
  say("scene", live.frames.at(-1)?.scene.name ?? "");
}

/** Returns the state's name and its words. */
function state() {
  if (refused) return ["silent", "Not connected"];
  if (status?.ending) return status.ending.complete ? ["over", "Complete"] : ["over", "Stopped"];
  if (status?.over) return ["silent", "Ended"];
  if (performance.now() - heard > longestSilence && live) return ["silent", "No contact"];
  if (!live) return ["starting", "Opening the rig"];
  const start = live.session.sittings.at(-1)?.start ?? 0, pause = live.session.notes.findLast(({ topic, time }) => topic === "pause" && time >= start);
  const asked = live.lines.findLast(({ kind }) => kind && kind !== "remark"), waiting = asked && asked.time > (pause?.time ?? -1) ? asked.kind : "";
  if (live.lines.some(({ kind }) => kind === "stop")) return ["pausing", "Stopping after this trial"];
  if (pause?.value.paused) return ["paused", waiting && waiting !== "pause" ? "Going on once every device is back" : "Paused"];
  if (["cross", "calibration"].includes(live.frames.at(-1)?.scene.name ?? "")) return ["calibrating", "Calibrating"];
  return waiting === "pause" ? ["pausing", "Pausing after this trial"] : ["running", "Running"];
}

function report() {
  reported = performance.now();
  const [name, words] = state(), active = !["over", "silent", "starting"].includes(name);
  say("state", words);
  part("state").className = `pill ${name}`;
  const usable = { pause: active && name !== "paused", go_on: active && name !== "running", recalibrate: active && live?.recalibrates, stop: live && !status?.over };
  for (const [id, can] of Object.entries(usable)) find(id, HTMLButtonElement).disabled = !can;
  note.disabled = !usable.stop;

  const alerts = live && status && active ? faults(live.session, status, live.marks.filter(({ kind }) => kind === "notice" || kind === "overflow"), live.lastMissed) : [];
  if (name === "silent") {
    alerts.push({ level: "bad", text: refused || (status?.over ? "The session ended without closing its sitting: see the terminal" : "NO CONTACT with the session: what is shown here is stale") });
  }
  if (status?.ending) alerts.push({ level: status.ending.complete ? "good" : "warn", text: `The sitting is over: ${status.ending.reason}. The data is in ${live?.session.facts.folder}` });
  document.body.classList.toggle("alarm", alerts.some(({ level }) => level === "bad"));
  document.title = `${document.body.classList.contains("alarm") ? "⚠ " : ""}${words} · handeye console`;
  if (!alerts.length) alerts.push({ level: "good", text: live ? "No timing faults lately, and no device is lost" : "Waiting for the session to begin" });
  fill("alerts", alerts.map(({ level, text }) => make("li", { className: level }, text)));
  if (live && status && !catchingUp) reportSession(live.session, status, live.lines);
}

/** @param {Session} session @param {Status} status @param {Line[]} lines */
function reportSession(session, status, lines) {
  const { share, spoiled, ...figures } = progress(session);
  for (const [id, text] of Object.entries({ ...figures, spoiled: String(spoiled), elapsed: clock(status.now), line: status.line })) say(id, text);
  find("progress", HTMLProgressElement).value = share;
  part("spoiled").className = spoiled ? "warn" : "";
  fill("devices", devices(session, status).map(([name, { level, text }]) => make("li", { className: level, title: text }, make("b", {}, name), make("span", {}, text))));

  const saved = session.notes.filter(({ topic }) => topic === "note").slice(-keptLines).map(({ time, value }) => ({ time, text: value.text, kind: "saved" }));
  const log = [...saved, ...lines.filter((line) => line.kind !== "remark" || !saved.some(({ time }) => time === line.time))];
  fill("log", log.sort((a, b) => b.time - a.time).map(({ time, text, kind = "" }) => {
    const words = make("span", {}, deeds[kind] ?? text, kind === "remark" ? make("i", {}, " (saved with the next trial)") : "");
    return make("li", { className: kind === "saved" ? "remark saved" : kind }, make("time", {}, clock(time)), words);
  }));
}

/** Reports whether the session took the command. @param {string} kind */
async function send(kind, text = "") {
  const refusal = await fetch("api/command", { method: "POST", body: JSON.stringify({ kind, text }) })
    .then((answer) => (answer.ok ? "" : answer.text()), () => "the session cannot be reached");
  say("refusal", refusal && `Not done: ${refusal}`);
  return !refusal;
}

/** @param {string} kind @param {string} question */
function confirmThen(kind, question) {
  const dialog = find("confirm", HTMLDialogElement);
  say("question", question);
  part("yes").onclick = () => { dialog.close(); send(kind); };
  part("no").onclick = () => dialog.close();
  dialog.showModal();
}

part("pause").onclick = () => send("pause");
part("go_on").onclick = () => send("go_on");
part("stop").onclick = () => confirmThen("stop", "Stop after this trial? Everything is saved, and the session can be resumed.");
part("recalibrate").onclick = () => confirmThen("recalibrate", `Recalibrate ${live?.recalibrates} after this trial? The experiment goes on afterwards.`);
note.onkeydown = async (event) => {
  const text = note.value;
  if (event.key === "Escape") note.blur();
  if (event.key !== "Enter" || event.isComposing || !text.trim()) return;
  note.value = "";
  if (!(await send("remark", text))) note.value = text + note.value;
};
const press = (/** @type {string} */ id) => () => part(id).click();
bindKeys({
  p: press("pause"), g: press("go_on"), r: press("recalibrate"), s: press("stop"), n: () => note.focus(),
  o: () => { stage.overlays = !stage.overlays; redraw(); },
});
new ResizeObserver(redraw).observe(screen);
setInterval(report, 1000);
connect();
report();
