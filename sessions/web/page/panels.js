// The small charts beside the stage. Any task gets its success rate and a column of choice.
import { beliefs, byTrial, estimates, landings, passes, rateWindow, runningRate } from "./charts.js";
import { make, paint } from "./dom.js";
import { planView } from "./flight.js";

/** @typedef {{title: Node | string, painter: Painter, moves?: boolean}} Panel */

export class Panels {
  /** @type {Trial | undefined | null} is null when every panel is stale */
  #drawn = null;
  /** @type {(Panel & {canvas: HTMLCanvasElement})[]} */
  #panels;

  /** @param {HTMLElement} home @param {Moment["session"]} session */
  constructor(home, session) {
    const stale = () => { this.#drawn = null; session.redraw(); };
    this.#panels = choose(session, stale).map((panel) => ({ ...panel, canvas: make("canvas", { role: "img" }) }));
    home.replaceChildren(...this.#panels.map(({ title, canvas }) => make("figure", { className: "card" }, make("figcaption", {}, title), canvas)));
    for (const { canvas, title } of this.#panels) canvas.ariaLabel = typeof title === "string" ? title : "The chosen column, trial by trial";
    new ResizeObserver(stale).observe(this.#panels[0].canvas);
  }

  /** @param {Moment} moment */
  draw(moment) {
    for (const { canvas, painter, moves } of this.#panels) if (moves || this.#drawn !== moment.trial) paint(canvas, painter, moment);
    this.#drawn = moment.trial;
  }
}

/** @param {Moment["session"]} session @param {() => void} stale @returns {Panel[]} */
function choose(session, stale) {
  const { task, settings } = session.facts;
  const rate = { title: `${task === "catching" ? "Catch" : "Hit"} rate over ${rateWindow(session)} trials, %`, painter: runningRate };
  if (task === "pointing") {
    return [
      { title: "Movement time, ms", painter: byTrial("movement_time_ms", settings.timeline.deadline_ms) },
      { title: "Landing points", painter: landings },
      { title: "Beliefs before the trial", painter: beliefs },
      { title: "Estimates [95%]", painter: estimates },
      rate, anyColumn(session, "key_to_light_ms", stale),
    ];
  }
  if (task === "catching") {
    return [
      { title: "From above", painter: planView(0), moves: true },
      { title: "From the side", painter: planView(1), moves: true },
      { title: "The ball at the paddle", painter: passes },
      { title: "Gaze displacement ratio", painter: byTrial("gaze_displacement_ratio", 1) },
      rate, anyColumn(session, "pursuit_gain", stale),
    ];
  }
  return [rate, anyColumn(session, "reaction_time_ms", stale)];
}

/** @param {Moment["session"]} session @param {string} first @param {() => void} stale @returns {Panel} */
function anyColumn(session, first, stale) {
  const example = session.trials[0]?.row ?? {};
  const columns = session.facts.columns.filter(({ name, decimals }) => decimals || typeof example[name] === "number");
  const options = columns.map(({ name, meaning }) => make("option", { value: name, title: meaning, selected: name === first }, name));
  const chooser = make("select", { ariaLabel: "The column to plot", onchange: stale }, ...options);
  return { title: chooser, painter: (...all) => byTrial(chooser.value)(...all) };
}
