// What the console says of a sitting: its faults, its devices and its progress.
import { clock, counted } from "./dom.js";
import { isNo, successRate } from "./session.js";

/** @typedef {Moment["session"]} Session */
/** @typedef {{level: "bad" | "warn" | "good", text: string}} Alert */

/** A fault stays up for so many trials, or so many seconds. */
const recentTrials = 10, recentSeconds = 20;
/** A longer gap between trials is a break, which says nothing of the pace. */
const longestGap = 60;

/** @param {Session} session @param {Status} status @param {Mark[]} troubles @param {number} lastMissed when a refresh was last missed */
export function faults(session, status, troubles, lastMissed) {
  /** @type {Alert[]} */
  const alerts = Object.entries(status.lost ?? {}).map(([device, why]) => ({ level: "bad", text: `LOST ${device}: ${why}` }));
  const recent = session.trials.slice(-recentTrials), of = `of the last ${counted(recent.length, "trial")}`;
  for (const [column, words] of [["timing_ok", "BAD TIMING in"], ["tracking_ok", "TRACKING LOST in"]]) {
    const count = recent.filter(({ row }) => isNo(row[column])).length;
    if (count) alerts.push({ level: count > 1 || isNo(recent.at(-1)?.row[column]) ? "bad" : "warn", text: `${words} ${count} ${of}` });
  }
  if (status.now - lastMissed < recentSeconds) alerts.push({ level: "warn", text: `Refreshes are being missed: ${status.missed} so far` });
  for (const { kind, source, name, id } of troubles.filter(({ time }) => status.now - time < recentSeconds).slice(-2)) {
    alerts.push(kind === "overflow" ? { level: "bad", text: `${source}: ${id} events were dropped` } : { level: "warn", text: `${source}: ${name}` });
  }
  for (const name of session.sittings.at(-1)?.overrides ?? []) alerts.push({ level: "warn", text: `Overridden: the rig failed its ${name} check` });
  return alerts;
}

/** Lists the rig, worst first: what is lost, each tracker's counts, and the check that opened the sitting. @param {Session} session @param {Status} status */
export function devices(session, status) {
  /** @type {Map<string, Alert>} */
  const byName = new Map();
  const order = ["bad", "warn", "good"];
  for (const { topic, verdict, found, remedy } of session.sittings.at(-1)?.check ?? []) {
    const level = verdict === "ok" ? "good" : verdict === "warning" ? "warn" : "bad", before = byName.get(topic);
    if (!before || level !== "good") byName.set(topic, { level, text: remedy ? `${found}. Remedy: ${remedy}` : found });
  }
  for (const [name, counts] of Object.entries(status.streams ?? {})) byName.set(`${name} stream`, { level: "good", text: counts });
  for (const [name, why] of Object.entries(status.lost ?? {})) byName.set(name, { level: "bad", text: `LOST: ${why}` });
  return [...byName].sort(([, a], [, b]) => order.indexOf(a.level) - order.indexOf(b.level));
}

/** @param {Session} session */
export function progress(session) {
  const { trials, facts } = session, last = trials.at(-1), main = trials.filter(({ row }) => !row.practice);
  // A place in the plan counts once: in catching at its last attempt, and otherwise at its first.
  const done = main.filter(({ row }) => (facts.task === "catching" ? !row.repeated : !(row.attempt > 1))).length;
  const gaps = trials.slice(-200).map((trial, i, all) => trial.end - all[i - 1]?.end).filter((gap) => gap < longestGap);
  const left = (gaps.reduce((sum, gap) => sum + gap, 0) / gaps.length) * (facts.planned - done);
  const rate = successRate(main.length ? main : trials), practising = last?.row.practice;
  return {
    share: facts.planned ? done / facts.planned : 0,
    done: practising ? `practice ${trials.length - main.length}` : facts.planned ? `${done} of ${facts.planned}` : String(done),
    left: left >= 0 && facts.planned ? clock(left) : "–",
    score: String(session.has("total_points") ? (last?.row.total_points ?? 0) : main.filter(({ success }) => success).length),
    rate: Number.isNaN(rate) ? "–" : `${Math.round(100 * rate)}%`,
    spoiled: trials.filter(({ spoiled }) => spoiled).length,
  };
}
