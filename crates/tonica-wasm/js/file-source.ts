// Encoded files, as Rust reads them: a piece at a time.

import type { Bytes } from "./types.js";

/** It exists only in a browser's workers. */
declare const FileReaderSync: (new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer }) | undefined;

/** Each read of a `Blob` is a trip to another process, so the pieces are large. */
const BLOB_PIECE_BYTES = 1 << 20;

/** Keeps what a callback throws until Rust has returned, because an exception would skip Rust's cleaning up. */
export class HeldError {
  #thrown: { error: unknown } | undefined;

  /** What `callback` gives, or `undefined` if it throws. */
  catching<Result>(callback: () => Result): Result | undefined {
    try {
      return callback();
    } catch (error) {
      this.#thrown ??= { error };
      return undefined;
    }
  }

  /** Runs `work`. If a callback threw meanwhile, that error takes the place of its result. */
  rethrowingAfter<Result>(work: () => Result): Result {
    const result = this.catching(work);
    if (this.#thrown) {
      throw this.#thrown.error;
    }
    return result as Result;
  }
}

/** `FileSource` of `src/file.rs`. */
export class FileSource {
  readonly size: number;
  readonly heldError = new HeldError();
  readonly #pieceAt: (offset: number) => Uint8Array;

  /** `pieceAt` gives some of the bytes that begin at an offset below `size`. */
  constructor(size: number, pieceAt: (offset: number) => Uint8Array) {
    this.size = size;
    this.#pieceAt = pieceAt;
  }

  read(offset: number, buffer: Uint8Array): number | undefined {
    if (offset >= this.size) {
      return 0;
    }
    return this.heldError.catching(() => {
      const piece = this.#pieceAt(offset).subarray(0, buffer.length);
      buffer.set(piece);
      return piece.length;
    });
  }
}

/** The same memory as bytes. `role` names the argument in an error. */
export function asUint8Array(bytes: Bytes, role: string): Uint8Array {
  if (ArrayBuffer.isView(bytes)) {
    return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  }
  if (typeof bytes?.byteLength !== "number") {
    throw new TypeError(`${role} must be a Uint8Array or an ArrayBuffer`);
  }
  return new Uint8Array(bytes);
}

export function bytesSource(bytes: Bytes): FileSource {
  const all = asUint8Array(bytes, "the bytes of a file");
  return new FileSource(all.length, (offset) => all.subarray(offset));
}

export async function blobSource(blob: Blob): Promise<FileSource> {
  if (typeof blob?.arrayBuffer !== "function") {
    throw new TypeError("the file must be a File or a Blob");
  }
  if (typeof FileReaderSync === "undefined") {
    return bytesSource(await blob.arrayBuffer());
  }
  const reader = new FileReaderSync();
  const readPiece = (offset: number): Uint8Array =>
    new Uint8Array(reader.readAsArrayBuffer(blob.slice(offset, offset + BLOB_PIECE_BYTES)));
  // Reading at once tells a file that has gone, whose size is 0, from an empty one.
  let piece = blob.size === 0 ? new Uint8Array(reader.readAsArrayBuffer(blob)) : readPiece(0);
  let pieceStart = 0;
  return new FileSource(blob.size, (offset) => {
    if (offset < pieceStart || offset >= pieceStart + piece.length) {
      piece = readPiece(offset);
      pieceStart = offset;
    }
    return piece.subarray(offset - pieceStart);
  });
}
