// Which tracks the table shows, and in what order.

import { camelotNumber, keyNamed } from "./keys.js";
import { estimateOf, keyEstimateOf, type Track } from "./track.js";

export type Column = "file" | "key" | "camelot" | "confidence" | "length";

export interface Order {
  column: Column;
  direction: "ascending" | "descending";
}

export interface Filter {
  /** Part of a path, or a whole key in any of the usual notations. */
  text: string;
  /** A key that the tracks must mix with. */
  mixesWith?: string;
}

/** It puts `track 2` before `track 10`. */
export const compareNames: (a: string, b: string) => number = new Intl.Collator(undefined, { numeric: true }).compare;

function sortValue(track: Track, column: Column): string | number | undefined {
  const estimate = keyEstimateOf(track);
  switch (column) {
    case "file":
      return track.path;
    case "key":
      return estimate?.key;
    case "camelot": {
      const key = estimate && keyNamed(estimate.key);
      return key && 2 * camelotNumber(key) + Number(key.mode === "major");
    }
    case "confidence":
      return estimate?.confidence;
    case "length":
      return estimateOf(track)?.duration;
  }
}

/** Tracks that have no value in the column come last in both directions. */
export function sorted(tracks: Track[], { column, direction }: Order): Track[] {
  const sign = direction === "ascending" ? 1 : -1;
  const entries = tracks.map((track) => ({ track, value: sortValue(track, column) }));
  entries.sort(({ value: a }, { value: b }) => {
    if (a === undefined || b === undefined) {
      return Number(a === undefined) - Number(b === undefined);
    }
    return sign * (typeof a === "string" ? compareNames(a, String(b)) : a - Number(b));
  });
  return entries.map(({ track }) => track);
}

/** In lower case and without accents, which macOS also stores otherwise than keyboards type them. */
function folded(text: string): string {
  return text
    .normalize("NFD")
    .replace(/\p{Mn}/gu, "")
    .toLowerCase();
}

export function filtered(tracks: Track[], { text, mixesWith }: Filter): Track[] {
  const wanted = folded(text.trim());
  const matchesText = (track: Track): boolean => {
    const estimate = keyEstimateOf(track);
    const key = estimate && keyNamed(estimate.key);
    const keyNames = key ? [key.name, key.short, key.camelot, key.open_key] : [];
    return keyNames.some((name) => name.toLowerCase() === wanted) || folded(track.path).includes(wanted);
  };
  const mixes = (track: Track): boolean =>
    mixesWith === undefined || keyNamed(mixesWith).compatible.includes(keyEstimateOf(track)?.key ?? "");
  return tracks.filter((track) => mixes(track) && (wanted === "" || matchesText(track)));
}
