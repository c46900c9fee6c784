// Walks dropped folders.

import { isAudioFile } from "tonica";
import { errorText } from "./format.js";
import { compareNames } from "./order.js";
import { type Track, trackOf } from "./track.js";

/** A file or a folder, from either of the two interfaces that browsers have. */
export type Entry = { name: string; open(): Promise<File> } | { name: string; list(): Promise<Entry[]> };

function fromEntry(entry: FileSystemEntry): Entry {
  const { name } = entry;
  if (entry.isFile) {
    return { name, open: () => new Promise((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject)) };
  }
  const list = async (): Promise<Entry[]> => {
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    const children: Entry[] = [];
    // A reader gives about a hundred entries at a time.
    for (;;) {
      const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
      if (batch.length === 0) {
        return children;
      }
      for (const child of batch) {
        children.push(fromEntry(child));
      }
    }
  };
  return { name, list };
}

function fromHandle(handle: FileSystemHandle): Entry {
  const { name } = handle;
  if (handle.kind === "file") {
    return { name, open: () => (handle as FileSystemFileHandle).getFile() };
  }
  const list = async (): Promise<Entry[]> => {
    const children: Entry[] = [];
    for await (const child of (handle as FileSystemDirectoryHandle).values()) {
      children.push(fromHandle(child));
    }
    return children;
  };
  return { name, list };
}

/** The folder that an item is, if it is one. Call it during the drop, after which the browser withdraws the item. */
export function droppedFolder(
  item: DataTransferItem & { getAsFileSystemHandle?(): Promise<FileSystemHandle | null> },
): Entry | undefined {
  const entry = item.webkitGetAsEntry();
  if (!entry?.isDirectory) {
    return undefined;
  }
  // In a page from a disk, Chromium cannot list an entry. It can list a handle, which other browsers do not give.
  if (location.protocol !== "file:" || !item.getAsFileSystemHandle) {
    return fromEntry(entry);
  }
  const pending = item.getAsFileSystemHandle();
  const list = async (): Promise<Entry[]> => {
    const handle = await pending;
    const folder = handle && fromHandle(handle);
    if (!folder || !("list" in folder)) {
      throw new Error('the browser did not open this folder; try "Add a folder"');
    }
    return folder.list();
  };
  return { name: entry.name, list };
}

/** The audio files among these entries and below them, by name. What cannot be opened is a failed track. */
export async function* tracksIn(entries: Entry[], parentPath = ""): AsyncGenerator<Track> {
  for (const entry of entries.sort((a, b) => compareNames(a.name, b.name))) {
    const path = parentPath + entry.name;
    try {
      if ("list" in entry) {
        yield* tracksIn(await entry.list(), `${path}/`);
      } else if (isAudioFile(entry.name)) {
        yield trackOf(path, await entry.open());
      }
    } catch (error) {
      yield { path, status: { stage: "failed", error: errorText(error) } };
    }
  }
}
