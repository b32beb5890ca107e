// What the viewer says in words: a session's caveats and log, and a trial's row.
import { clock, counted, fill, make, part } from "./dom.js";

/** @param {Moment["session"]} session */
export function showCaveats({ facts, trials, sittings }) {
  const ending = sittings.at(-1)?.ending, overrides = new Set(sittings.flatMap((sitting) => sitting.overrides ?? []));
  const caveats = (facts.faults ?? []).map((fault) => make("li", { className: "bad" }, `DAMAGED: ${fault}.`));
  if (facts.unknown) caveats.push(make("li", { className: "warn" }, facts.unknown));
  if (!facts.complete && !facts.gaps) {
    caveats.push(make("li", { className: "warn" }, `UNFINISHED, with ${counted(trials.length, "trial")}: ${ending?.reason ?? "the last sitting crashed, or is still going on"}.`));
  }
  for (const name of overrides) caveats.push(make("li", { className: "warn" }, `Overridden: the rig failed its ${name} check.`));
  fill("alerts", caveats);
  part("alerts").hidden = !caveats.length;
}

/** @param {Note} note @returns {string | undefined} */
function describe({ topic, value }) {
  switch (topic) {
    case "note": return value.text;
    case "pause": return value.paused ? `Paused${value.lost ? `: lost ${value.lost.join(", ")}` : ""}` : "Went on";
    case "calibration": return `Gaze calibration ${value.number}`;
    case "touch_calibration": return `Touch ${value.map ? "" : "not "}recalibrated. ${value.summary}`;
    case "drift_check": return `Touch check ${value.outcome}`;
    case "tailored": return `Target onset tailored to ${(value.onset_ns / 1e6).toFixed(1)} ms`;
  }
}

/** @param {Moment["session"]} session */
export function showLog({ facts, notes, sittings }) {
  const entries = [
    ...sittings.map(({ start, number }) => ({ time: start, text: `Sitting ${number} began`, className: "" })),
    ...(facts.gaps ?? []).map(({ from }) => ({ time: from + 1e-6, text: "The journal is damaged", className: "bad" })),
    ...notes.map((note) => ({ time: note.time, text: describe(note), className: note.topic === "note" ? "remark" : "" })),
  ];
  fill("log", entries.sort((a, b) => a.time - b.time).flatMap(({ time, text, className }) => (
    text ? make("li", { className }, make("a", { href: `#t=${time.toFixed(6)}` }, clock(time)), make("span", {}, text)) : [])));
}

/** @param {Column[]} columns @param {Trial | undefined} trial */
export function showRow(columns, trial) {
  fill("row", trial ? columns.flatMap(({ name, meaning, decimals = 0 }) => {
    const cell = trial.row[name], text = typeof cell === "number" && decimals >= 0 ? cell.toFixed(Math.min(decimals, 6)) : String(typeof cell === "boolean" ? Number(cell) : (cell ?? ""));
    return [make("dt", { title: meaning }, name), make("dd", { title: text }, text)];
  }) : []);
}
