// The viewer's list of trials. Only the rows in view exist, so its length costs nothing.
import { find, make, part, say } from "./dom.js";

const rowHeight = 26, mostLevels = 12;

/** A task from a file has its variables in the columns before the outcome. Those with few values are its factors. @param {Moment["session"]} session */
function factorsOf({ facts, trials }) {
  const names = facts.task === "timed" ? facts.columns.map(({ name }) => name) : [];
  return names.slice(names.indexOf("trial_in_block") + 1, names.indexOf("outcome")).filter((name) => {
    const { size } = new Set(trials.map(({ row }) => row[name]));
    return name !== "condition" && size > 1 && size <= mostLevels;
  });
}

export class TrialList {
  /** @type {Trial[]} those that pass the filters */
  shown = [];
  /** @type {Trial | undefined} */
  #current;
  #box = part("trials");
  #rows = part("rows");

  /** @param {Moment["session"]} session @param {(trial: Trial) => void} choose */
  constructor(session, choose) {
    this.trials = session.trials;
    this.choose = choose;
    this.factors = factorsOf(session);
    const conditions = [...new Set(this.trials.flatMap((trial) => this.#conditions(trial)))].sort(new Intl.Collator(undefined, { numeric: true }).compare);
    part("condition").append(...conditions.map((name) => make("option", { value: name }, name)));
    part("filters").onchange = () => this.#filter();
    this.#rows.style.setProperty("--digits", String(String(this.trials.length).length));
    this.#box.onscroll = () => this.#render();
    new ResizeObserver(() => this.#render()).observe(this.#box);
    this.#filter();
  }

  /** Returns every condition that a trial belongs to. @param {Trial} trial */
  #conditions({ condition, row }) {
    return [condition, ...this.factors.map((name) => `${name} ${row[name]}`)].filter(Boolean);
  }

  #filter() {
    const misses = find("misses", HTMLInputElement).checked, spoiled = find("spoiled", HTMLInputElement).checked, { value } = find("condition", HTMLSelectElement);
    this.shown = this.trials.filter((trial) => (!misses || trial.success === false) && (!spoiled || trial.spoiled) && (!value || this.#conditions(trial).includes(value)));
    say("count", `${this.shown.length} of ${this.trials.length}`);
    this.#rows.style.height = `${this.shown.length * rowHeight}px`;
    this.#render();
  }

  /** Goes to the next or the previous trial that passes the filters. @param {1 | -1} direction */
  step(direction) {
    const index = this.#current?.index ?? -1;
    const trial = direction > 0 ? this.shown.find((each) => each.index > index) : this.shown.findLast((each) => each.index < index);
    if (trial) this.choose(trial);
  }

  /** @param {Trial | undefined} trial */
  mark(trial) {
    if (trial === this.#current) return;
    this.#current = trial;
    const box = this.#box, top = (trial ? this.shown.indexOf(trial) : 0) * rowHeight;
    if (top >= 0 && (top < box.scrollTop || top + rowHeight > box.scrollTop + box.clientHeight)) box.scrollTop = top - box.clientHeight / 2;
    this.#render();
  }

  #render() {
    const first = Math.floor(this.#box.scrollTop / rowHeight), count = Math.ceil(this.#box.clientHeight / rowHeight) + 1;
    this.#rows.replaceChildren(...this.shown.slice(first, first + count).map((trial, i) => {
      const row = make("div", { id: `row${trial.index + 1}`, role: "option", ariaSelected: String(trial === this.#current), onclick: () => this.choose(trial) },
        make("span", {}, String(trial.index + 1)), make("span", { title: this.#conditions(trial).join(", ") }, trial.condition || this.factors.map((name) => trial.row[name]).join(", ")),
        make("span", { className: trial.success === false ? "bad" : trial.success ? "good" : "" }, trial.outcome),
        make("span", { className: "warn", title: trial.spoiled ? "Spoiled: bad timing, lost tracking or an uncertain stamp" : "" }, trial.spoiled ? "⚠" : ""));
      row.style.top = `${(first + i) * rowHeight}px`;
      return row;
    }));
    this.#box.setAttribute("aria-activedescendant", this.#current ? `row${this.#current.index + 1}` : "");
  }
}
