import type { Estimate, FileResult, KeyEstimate } from "tonica";

export type Status =
  | { stage: "waiting" }
  | { stage: "running"; done?: number }
  | { stage: "analysed"; estimate: Estimate }
  | { stage: "failed"; error: string };

/** A row of the table. It holds a handle to its file, and never the file's bytes. */
export interface Track {
  /** The file's name, after the dropped folder and those inside it. */
  readonly path: string;
  /** There is none for something in a folder that could not be opened. */
  readonly file?: File;
  /** It is replaced and never changed, so a view can tell whether it is out of date. */
  status: Status;
}

export function trackOf(path: string, file: File): Track {
  return { path, file, status: { stage: "waiting" } };
}

export function fileName(track: Track): string {
  return track.path.slice(track.path.lastIndexOf("/") + 1);
}

export function folderName(track: Track): string {
  return track.path.slice(0, Math.max(0, track.path.lastIndexOf("/")));
}

export function isFinished({ status }: Track): boolean {
  return status.stage === "analysed" || status.stage === "failed";
}

export function estimateOf({ status }: Track): Estimate | undefined {
  return status.stage === "analysed" ? status.estimate : undefined;
}

/** The track's estimate, if that has a key. */
export function keyEstimateOf(track: Track): KeyEstimate | undefined {
  const estimate = estimateOf(track);
  return estimate?.key == null ? undefined : estimate;
}

/** What the CSV says of the track: nothing until it is finished. */
export function resultsOf({ path, status }: Track): FileResult[] {
  switch (status.stage) {
    case "analysed":
      return [{ file: path, estimate: status.estimate }];
    case "failed":
      return [{ file: path, error: status.error }];
    default:
      return [];
  }
}

const NO_KEY_REASONS = { "too short": "it is too short", silent: "it is silent", unpitched: "no notes were heard" };

/** What stands in place of a key. It is empty for a track that has one. */
export function statusText({ status }: Track): string {
  switch (status.stage) {
    case "waiting":
      return "Waiting";
    case "running":
      return status.done === undefined ? "Analysing" : `Analysing, ${Math.floor(100 * status.done)}%`;
    case "failed":
      return `Error: ${status.error}`;
    case "analysed":
      return status.estimate.key === null ? `No key: ${NO_KEY_REASONS[status.estimate.reason]}` : "";
  }
}
