import { make, part, say } from "./dom.js";

/** A session's facts and results, read from its columns alone, so that any task can be shown. */
export class Session {
  /** @type {Trial[]} */
  trials = [];
  /** @type {Note[]} */
  notes = [];
  /** @type {Map<string, HTMLImageElement>} */
  #images = new Map();
  #Row;

  /** @param {Overview} facts @param {() => void} redraw is called when a font or an image has come */
  constructor(facts, redraw) {
    this.facts = facts;
    this.redraw = redraw;
    this.sittings = facts.sittings ?? [];
    this.#Row = rowType(facts.columns);
    this.add(facts);
    if (facts.font) new FontFace("session", `url("${fileURL(facts.font)}")`).load().then((font) => { document.fonts.add(font); redraw(); }, redraw);
  }

  /** @param {Results} results */
  add({ trials, notes }) {
    for (const { start, end, sitting, cells } of trials ?? []) {
      const row = new this.#Row(cells);
      this.trials.push({ index: this.trials.length, start, end, sitting: this.sittings[sitting], row, ...judge(row) });
    }
    for (const note of notes ?? []) this.notes.push(note);
  }

  /** @param {string} name */
  has(name) {
    return this.facts.columns.some((column) => column.name === name);
  }

  /** @param {number} time */
  sittingAt(time) {
    return this.sittings.findLast((sitting) => sitting.start <= time) ?? this.sittings[0];
  }

  /** Returns the last trial to have begun. @param {number} time */
  trialAt(time) {
    let low = 0;
    for (let high = this.trials.length; low < high;) {
      const middle = (low + high) >> 1;
      if (this.trials[middle].start <= time) low = middle + 1;
      else high = middle;
    }
    return this.trials[low - 1];
  }

  /** Returns the last so many trials, ending with the one given. @param {Trial | undefined} trial @param {number} count */
  upTo(trial, count) {
    return trial ? this.trials.slice(Math.max(0, trial.index + 1 - count), trial.index + 1) : [];
  }

  /** Returns about so many trials at most, spread evenly from the first to the one given. @param {Trial} trial @param {number} count */
  spreadTo(trial, count) {
    const stride = Math.ceil((trial.index + 1) / count);
    return [...Array.from({ length: Math.ceil(trial.index / stride) }, (_, i) => this.trials[i * stride]), trial];
  }

  /** Returns an image that the journal holds, once it has come. @param {string} name */
  image(name) {
    const image = this.#images.get(name) ?? make("img", { src: fileURL(name), onload: this.redraw });
    this.#images.set(name, image);
    return image.naturalWidth ? image : undefined;
  }

  /** Fills in the header that both pages have. */
  introduce() {
    say("title", `${this.facts.participant} · ${this.facts.name}`);
    say("date", new Date(this.facts.created).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" }));
    part("simulated").hidden = !this.facts.simulated;
  }
}

/**
 * Returns a class that reads a trial's cells by their columns' names. An object for each row would copy every cell.
 * @param {Column[]} columns @returns {new (cells: any[]) => Record<string, any>}
 */
function rowType(columns) {
  return class Row {
    #cells;

    /** @param {any[]} cells */
    constructor(cells) {
      this.#cells = cells;
    }

    static {
      const cell = (/** @type {Row} */ row, /** @type {number} */ i) => row.#cells[i] ?? null;
      columns.forEach(({ name }, i) => Object.defineProperty(this.prototype, name, { configurable: true, get() { return cell(this, i); } }));
    }
  };
}

/** @param {string} name */
const fileURL = (name) => `api/file?name=${encodeURIComponent(name)}`;

/** @param {unknown} cell */
export const isNo = (cell) => cell === false || cell === 0;

/** @param {Record<string, any>} row */
function judge(row) {
  const result = row.hit ?? row.caught ?? row.correct ?? null, success = result === null ? null : Boolean(result);
  const words = "caught" in row ? ["missed", "caught"] : ["failed", "correct"];
  return {
    success,
    spoiled: isNo(row.timing_ok) || isNo(row.tracking_ok) || Boolean(row.input_uncertain),
    outcome: String(row.outcome ?? (success === null ? "unknown" : words[Number(success)])),
    condition: row.practice ? "practice" : String(row.condition ?? (row.pre_blank_ms ? `${row.pre_blank_ms} / ${row.post_blank_ms}` : "")),
  };
}

/** Returns the share of successes among the trials that have a result, or NaN. @param {Trial[]} trials */
export function successRate(trials) {
  return trials.filter((trial) => trial.success).length / trials.filter((trial) => trial.success !== null).length;
}

/** Returns the values of the columns name_1, name_2 and so on. @param {Trial} trial @param {string} name */
export function numbered(trial, name) {
  /** @type {number[]} */
  const values = [];
  while (`${name}_${values.length + 1}` in trial.row) values.push(trial.row[`${name}_${values.length + 1}`]);
  return values;
}
