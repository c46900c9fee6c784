// The tracks, and the workers that analyse them.

import { errorText } from "./format.js";
import { JobRunner } from "./job-runner.js";
import { isFinished, type Status, type Track } from "./track.js";

/** Each worker costs some megabytes, and with more than this the disk sets the pace. */
const MOST_WORKERS = 8;

/** The same file, dropped again, has the same identity. */
function identity({ path, file }: Track): string {
  return JSON.stringify([path, file?.size, file?.lastModified]);
}

export class Library {
  readonly #wasm: ArrayBuffer;
  readonly #onChange: () => void;
  readonly #tracks = new Map<string, Track>();
  readonly #runners = new Set<JobRunner>();
  #queue: Track[] = [];

  constructor(wasm: ArrayBuffer, onChange: () => void) {
    this.#wasm = wasm;
    this.#onChange = onChange;
  }

  /** In the order in which they were added. */
  get tracks(): Track[] {
    return [...this.#tracks.values()];
  }

  /** Gives false for a track that is there already. One that failed is tried again. */
  add(track: Track): boolean {
    const earlier = this.#tracks.get(identity(track));
    if (earlier && earlier.status.stage !== "failed") {
      return false;
    }
    this.#tracks.set(identity(track), track);
    if (!isFinished(track)) {
      this.#queue.push(track);
      if (this.#runners.size < Math.min(navigator.hardwareConcurrency || 2, MOST_WORKERS)) {
        void this.#workThroughQueue();
      }
    }
    this.#onChange();
    return true;
  }

  /** Ends the analysis, and drops the tracks that it has not finished. */
  stop(): void {
    this.#queue = [];
    for (const [key, track] of this.#tracks) {
      if (!isFinished(track)) {
        this.#tracks.delete(key);
      }
    }
    for (const runner of this.#runners) {
      runner.stop();
    }
    this.#onChange();
  }

  clear(): void {
    this.#tracks.clear();
    this.stop();
  }

  async #workThroughQueue(): Promise<void> {
    const runner = new JobRunner(this.#wasm);
    this.#runners.add(runner);
    for (let track = this.#queue.shift(); track; track = this.#queue.shift()) {
      await this.#analyse(track, runner);
    }
    runner.stop();
    this.#runners.delete(runner);
  }

  async #analyse(track: Track, runner: JobRunner): Promise<void> {
    const update = (status: Status): void => {
      track.status = status;
      this.#onChange();
    };
    update({ stage: "running" });
    try {
      const estimate = await runner.run("detect", track.file as File, (done) => update({ stage: "running", done }));
      update({ stage: "analysed", estimate });
    } catch (error) {
      update({ stage: "failed", error: errorText(error) });
    }
  }
}
