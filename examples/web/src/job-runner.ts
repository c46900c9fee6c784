// The page's side of a worker.

import type { JobResults, Reply, Request } from "./messages.js";

/** The bundle of `worker.ts`, which the build puts here. */
declare const WORKER_SCRIPT: string;

const scriptUrl = URL.createObjectURL(new Blob([WORKER_SCRIPT], { type: "text/javascript" }));

/** Runs one job at a time. Its worker starts with the first job, and again after a crash. */
export class JobRunner {
  readonly #wasm: ArrayBuffer;
  #worker: Worker | undefined;
  #reject: ((error: Error) => void) | undefined;

  constructor(wasm: ArrayBuffer) {
    this.#wasm = wasm;
  }

  run<Job extends keyof JobResults>(
    job: Job,
    file: File,
    onProgress?: (done: number) => void,
  ): Promise<JobResults[Job]> {
    const request: Request = { job, file, wasm: this.#worker ? undefined : this.#wasm };
    this.#worker ??= new Worker(scriptUrl);
    const worker = this.#worker;
    return new Promise((resolve, reject) => {
      this.#reject = reject;
      worker.onerror = () => this.stop();
      worker.onmessage = ({ data: reply }: MessageEvent<Reply>) => {
        if ("done" in reply) {
          onProgress?.(reply.done);
        } else if ("result" in reply) {
          resolve(reply.result as JobResults[Job]);
        } else {
          reject(new Error(reply.error));
        }
      };
      worker.postMessage(request);
    });
  }

  /** Ends the worker, which frees its memory. A job that is running fails. */
  stop(): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#reject?.(new Error("the analysis stopped before its end"));
  }
}
