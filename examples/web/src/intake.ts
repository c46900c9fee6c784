// From what is dropped or chosen to tracks. As in the command, a file that is named is always tried,
// and a folder gives only the files with an audio extension.

import { isAudioFile } from "tonica";
import { byId } from "./dom.js";
import { droppedFolder, type Entry, tracksIn } from "./folder.js";
import { compareNames } from "./order.js";
import { type Track, trackOf } from "./track.js";

export type Tracks = Iterable<Track> | AsyncIterable<Track>;

function* chosenTracks(files: File[]): Generator<Track> {
  const pathOf = (file: File): string => file.webkitRelativePath || file.name;
  for (const file of files.sort((a, b) => compareNames(pathOf(a), pathOf(b)))) {
    if (!file.webkitRelativePath || isAudioFile(file.name)) {
      yield trackOf(pathOf(file), file);
    }
  }
}

function droppedTracks(transfer: DataTransfer): Tracks {
  const files: File[] = [];
  const folders: Entry[] = [];
  for (const item of Array.from(transfer.items)) {
    const folder = droppedFolder(item);
    const file = item.getAsFile();
    if (folder) {
      folders.push(folder);
    } else if (file) {
      files.push(file);
    }
  }
  return (async function* () {
    yield* chosenTracks(files);
    yield* tracksIn(folders);
  })();
}

function watchChooser(buttonId: string, inputId: string, onTracks: (tracks: Tracks) => void): void {
  const input = byId<HTMLInputElement>(inputId);
  byId(buttonId).addEventListener("click", () => input.click());
  input.addEventListener("change", () => {
    onTracks(chosenTracks(Array.from(input.files ?? [])));
    // Otherwise choosing the same files again would be no change.
    input.value = "";
  });
}

function watchDrops(onTracks: (tracks: Tracks) => void): void {
  const veil = byId("drop-veil");
  const hasFiles = (event: DragEvent): boolean => event.dataTransfer?.types.includes("Files") ?? false;
  for (const name of ["dragenter", "dragover"] as const) {
    addEventListener(name, (event) => {
      if (hasFiles(event)) {
        event.preventDefault();
        veil.hidden = false;
      }
    });
  }
  // The veil covers the window, so leaving it is leaving the page.
  veil.addEventListener("dragleave", () => {
    veil.hidden = true;
  });
  addEventListener("drop", (event) => {
    veil.hidden = true;
    if (event.dataTransfer && hasFiles(event)) {
      event.preventDefault();
      onTracks(droppedTracks(event.dataTransfer));
    }
  });
}

/** Calls `onTracks` for each drop and each choice of files. */
export function watchIntake(onTracks: (tracks: Tracks) => void): void {
  watchChooser("choose-files", "file-input", onTracks);
  watchChooser("choose-folder", "folder-input", onTracks);
  watchDrops(onTracks);
}
