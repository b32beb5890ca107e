/** How many seconds of a session the page holds. */
const mostClips = 90;

/** Returns the server's answer, or throws the words of its refusal. @param {string} path */
export async function ask(path) {
  const answer = await fetch(path).catch(() => Promise.reject("handeye replay is no longer running"));
  return answer.ok ? answer.json() : Promise.reject((await answer.text()).trim());
}

/** Fetches a session's scenes and events a second at a time, and forgets those used longest ago. */
export class Reel {
  /** @type {Map<number, {clip?: Clip, coming: Promise<void>}>} */
  #clips = new Map();

  /** @param {() => void} arrived @param {(why: string) => void} failed */
  constructor(arrived, failed) {
    this.arrived = arrived;
    this.failed = failed;
  }

  /** @param {number} second */
  #want(second) {
    const entry = this.#clips.get(second) ?? { coming: this.#fetch(second) };
    this.#clips.delete(second);
    this.#clips.set(second, entry);
    if (this.#clips.size > mostClips) this.#clips.delete(/** @type {number} */ (this.#clips.keys().next().value));
    return entry;
  }

  /** @param {number} second */
  async #fetch(second) {
    try {
      const clip = await ask(`api/clip?from=${second}&to=${second + 1}`);
      Object.assign(this.#clips.get(second) ?? {}, { clip });
      this.arrived();
    } catch (error) {
      this.#clips.delete(second);
      this.failed(String(error));
    }
  }

  /** Returns once a stretch is held, or has failed to come. @param {number} from @param {number} to */
  async load(from, to) {
    await Promise.all(seconds(from, to).map((second) => this.#want(second).coming));
  }

  /**
   * Returns what is held of a stretch, or nothing while its end is still on the way. The end is asked for first
   * and alone, so that a seek shows at once and a drag along the scrubber wastes little.
   * @param {number} from @param {number} to
   */
  cut(from, to) {
    if (!this.#clips.get(Math.floor(to))?.clip && this.#busy() > 2) return undefined;
    if (!this.#want(Math.floor(to)).clip) return undefined;
    const clips = seconds(from, to).flatMap((second) => this.#want(second).clip ?? []);
    const frames = clips.flatMap((clip) => clip.frames ?? []).filter((frame, i, all) => frame.time <= to && frame.time !== all[i - 1]?.time);
    return {
      frames: frames.slice(Math.max(0, frames.findLastIndex((frame) => frame.time <= from))),
      marks: clips.flatMap((clip) => clip.marks ?? []).filter((mark) => mark.time >= from && mark.time <= to),
    };
  }

  #busy() {
    return [...this.#clips.values()].filter(({ clip }) => !clip).length;
  }
}

/** @param {number} from @param {number} to */
function seconds(from, to) {
  const first = Math.max(0, Math.floor(from));
  return Array.from({ length: Math.floor(to) - first + 1 }, (_, i) => first + i);
}
