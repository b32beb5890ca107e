// The viewer's list of trials. Only the rows in view exist, so its length costs nothing.
import { find, make, part, say } from "./dom.js";

const rowHeight = 26;

export class TrialList {
  /** @type {Trial[]} those that pass the filters */
  shown = [];
  /** @type {Trial | undefined} */
  #current;
  #box = part("trials");
  #rows = part("rows");

  /** @param {Trial[]} trials @param {(trial: Trial) => void} choose */
  constructor(trials, choose) {
    this.trials = trials;
    this.choose = choose;
    const conditions = [...new Set(trials.map(({ condition }) => condition))].filter(Boolean).sort(new Intl.Collator(undefined, { numeric: true }).compare);
    part("condition").append(...conditions.map((name) => make("option", { value: name }, name)));
    part("filters").onchange = () => this.#filter();
    this.#box.onscroll = () => this.#render();
    new ResizeObserver(() => this.#render()).observe(this.#box);
    this.#filter();
  }

  #filter() {
    const misses = find("misses", HTMLInputElement).checked, spoiled = find("spoiled", HTMLInputElement).checked, { value } = find("condition", HTMLSelectElement);
    this.shown = this.trials.filter((trial) => (!misses || trial.success === false) && (!spoiled || trial.spoiled) && (!value || trial.condition === value));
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
        make("span", {}, String(trial.index + 1)), make("span", { title: trial.condition }, trial.condition),
        make("span", { className: trial.success === false ? "bad" : trial.success ? "good" : "" }, trial.outcome),
        make("span", { className: "warn", title: trial.spoiled ? "Spoiled: bad timing, lost tracking or an uncertain stamp" : "" }, trial.spoiled ? "⚠" : ""));
      row.style.top = `${(first + i) * rowHeight}px`;
      return row;
    }));
    this.#box.setAttribute("aria-activedescendant", this.#current ? `row${this.#current.index + 1}` : "");
  }
}
