import { Engine } from "./engine.js";
import { asUint8Array, blobSource, bytesSource, type FileSource } from "./file-source.js";
import type { wasm_bindgen } from "./generated/bindings.js";
import { checkedFormat, isPlanar } from "./samples.js";
import { type Live, type Stream, wrapLive, wrapStream } from "./stream.js";
import type { AudioBufferLike, Bytes, Estimate, Notation, Progress, SampleFormat, Samples } from "./types.js";

export interface DetectorOptions {
  /** A built-in model, or the bytes of an `equivariant` model file from `tonica train`. */
  model?: "equivariant" | "profile" | "krumhansl" | Bytes;
  /** How keys are written. The default is `standard`, as in `A minor`. */
  notation?: Notation;
  /** `normal` segments are what a listener calls a key change, and `fine` ones the local keys of a harmonic analysis. */
  detail?: "normal" | "fine";
  /** Adds `steps` to each estimate. */
  steps?: boolean;
}

export interface FileOptions {
  /** Where to begin, in seconds. The times in the estimate still count from the start of the file. */
  start?: number;
  /** Where to stop, in seconds. */
  end?: number;
  /** Called after every few thousand samples. An error that it throws ends the detection, and is thrown on. */
  onProgress?: (progress: Progress) => void;
}

/**
 * Tells the key of audio. Make one after `await init()`, and keep it. Nothing has to be freed.
 *
 * It works on the calling thread, so a page should give long files to a worker.
 */
export class Detector {
  readonly #engine: Engine<wasm_bindgen.Detector>;

  /** @throws {TonicaError} If the value of an option is unknown, or the model file is damaged. */
  constructor({
    model = "equivariant",
    notation = "standard",
    detail = "normal",
    steps = false,
  }: DetectorOptions = {}) {
    const name = typeof model === "string" ? model : undefined;
    // A copy, since it is read again if the engine has to start afresh.
    const bytes = typeof model === "string" ? undefined : asUint8Array(model, "a model file").slice();
    this.#engine = new Engine(
      (bindings) => new bindings.Detector(bytes, name, String(notation), String(detail), steps),
    );
    // Starting now refuses a bad option here, and not at the first detection.
    this.#engine.run(() => {});
  }

  /**
   * The key of the bytes of an audio file, in any format that the command reads.
   *
   * @throws {TonicaError} If they cannot be decoded. Audio without a key is not an error.
   */
  detectBytes(bytes: Bytes, options: FileOptions = {}): Estimate {
    return this.#detectFile(bytesSource(bytes), options);
  }

  /** As `detectBytes`, for a `File` or a `Blob`. In a worker it is read in pieces, so it can have any size. */
  async detectBlob(blob: Blob, options: FileOptions = {}): Promise<Estimate> {
    return this.#detectFile(await blobSource(blob), options);
  }

  /** The key of samples at any level. A list of channels needs no `channels` in the format. */
  detect(samples: Samples, format: SampleFormat): Estimate {
    const { sampleRate, channels } = checkedFormat(format);
    const countsItself = isPlanar(samples) && format.channels === undefined;
    const stream = this.stream({ sampleRate, channels: countsItself ? samples.length : channels });
    stream.push(samples);
    return stream.finish();
  }

  /** The key of Web Audio's `AudioBuffer`, such as one from `decodeAudioData`. */
  detectAudioBuffer(buffer: AudioBufferLike): Estimate {
    const channels = Array.from({ length: buffer.numberOfChannels }, (_, channel) => buffer.getChannelData(channel));
    return this.detect(channels, { sampleRate: buffer.sampleRate });
  }

  /** Starts a detection that takes samples in chunks, and answers at their end. */
  stream(format: SampleFormat): Stream {
    const { sampleRate, channels } = checkedFormat(format);
    return this.#engine.run((detector) => wrapStream(detector.stream(sampleRate, channels), channels));
  }

  /** Starts following the key of audio as it plays. */
  live(format: SampleFormat): Live {
    const { sampleRate, channels } = checkedFormat(format);
    return this.#engine.run((detector) => wrapLive(detector.live(sampleRate, channels), channels));
  }

  #detectFile(source: FileSource, { start = 0, end, onProgress }: FileOptions): Estimate {
    const report = (seconds: number, totalSeconds: number | undefined): boolean => {
      const goesOn = source.heldError.catching(() => {
        onProgress?.({ seconds, totalSeconds });
        return true;
      });
      return goesOn ?? false;
    };
    const json = source.heldError.rethrowingAfter(() =>
      this.#engine.run((detector) => detector.detectFile(source, start, end, { report })),
    );
    return JSON.parse(json);
  }
}
