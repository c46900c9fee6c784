// What a program needs around detection: key names, the command's CSV, and files.

import { newPlainEngine } from "./engine.js";
import { blobSource } from "./file-source.js";
import type { Estimate, Notation } from "./types.js";

const engine = newPlainEngine();

/** The names and neighbours of a key. */
export interface KeyDescription {
  /** Such as `F# minor`. */
  name: string;
  /** Such as `F#m`. */
  short: string;
  /** Such as `11A`. */
  camelot: string;
  /** Such as `4m`. */
  open_key: string;
  /** Such as `F#`. */
  tonic: string;
  mode: "major" | "minor";
  /** The names of the keys that mix smoothly with it: itself, its relative, its dominant and its subdominant. */
  compatible: string[];
}

/** A file's name with its estimate, or with why there is none. */
export type FileResult = { file: string; estimate: Estimate } | { file: string; error: string };

/** The command's options of the same names. */
export interface CsvOptions {
  notation?: Notation;
  /** Writes a row for each segment, and not for each file. */
  changes?: boolean;
  /** Adds a column for each of the 24 keys. */
  probabilities?: boolean;
}

/**
 * Describes a key that is written in any notation.
 *
 * @throws {TonicaError} If the text is no key.
 */
export function describeKey(key: string): KeyDescription {
  return JSON.parse(engine.run((bindings) => bindings.describeKey(String(key))));
}

/** The text that `tonica --format csv` writes for these files. No file name can become a spreadsheet's formula. */
export function toCsv(results: Iterable<FileResult>, options: CsvOptions = {}): string {
  const { notation = "standard", changes = false, probabilities = false } = options;
  const all = [...results];
  return engine.run((bindings) => {
    const csv = new bindings.Csv(String(notation), changes, probabilities);
    const lines = all.map((result) =>
      "estimate" in result
        ? csv.estimateLines(String(result.file), JSON.stringify(result.estimate ?? null))
        : csv.errorLine(String(result.file), String(result.error)),
    );
    return csv.heading() + lines.join("");
  });
}

/** Whether the command takes a file of this name when it searches a folder. Detection itself ignores names. */
export function isAudioFile(name: string): boolean {
  return engine.run((bindings) => bindings.isAudioFile(String(name)));
}

/**
 * A file's audio as mono WAV, for playing formats that a browser cannot, such as AIFF.
 *
 * @throws {TonicaError} If the file cannot be decoded.
 */
export async function toWav(file: Blob): Promise<Blob> {
  const source = await blobSource(file);
  // All the audio is in memory at once, so it gets an engine that is dropped afterwards.
  const bytes = source.heldError.rethrowingAfter(() => newPlainEngine().run((bindings) => bindings.toWav(source)));
  return new Blob([bytes as Uint8Array<ArrayBuffer>], { type: "audio/wav" });
}
