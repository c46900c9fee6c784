// What the page and its workers say to each other.

import type { Estimate } from "tonica";

/** The jobs of a worker, and the result of each. */
export interface JobResults {
  detect: Estimate;
  wav: Blob;
}

export interface Request {
  job: keyof JobResults;
  file: File;
  /** It comes with the first request. */
  wasm?: ArrayBuffer;
}

export type Reply = { done: number } | { result: JobResults[keyof JobResults] } | { error: string };
