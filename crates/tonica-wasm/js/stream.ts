// Detection from samples that come in chunks.

import { callRust } from "./engine.js";
import { TonicaError } from "./error.js";
import type { wasm_bindgen } from "./generated/bindings.js";
import { pushSamples, type SampleSink } from "./samples.js";
import type { Estimate, Samples, Segment } from "./types.js";

/** A detection in progress, from `Detector.stream`. It keeps about 150 bytes for each second of audio. */
export interface Stream {
  /** Takes more samples, at any level. The estimate does not depend on how the audio is cut into chunks. */
  push(samples: Samples): void;
  /** Ends the audio, and gives the estimate for all of it. */
  finish(): Estimate;
}

/** Follows the key of audio as it plays, in bounded memory. It comes from `Detector.live`. */
export interface Live {
  /** Takes more samples, at any level. */
  push(samples: Samples): void;
  /** The segment that is sounding, up to now. It is `null` until tonal music has been heard. */
  current(): Segment | null;
  /** The segments that have ended since the last call. They are never revised. */
  takeFinished(): Segment[];
  /** Ends the audio, and gives all the segments that have not been taken. */
  finish(): Segment[];
}

/** A Rust object that takes samples until it is finished. */
class Session<Rust extends SampleSink & { finish(): string }, Result> {
  #rust: Rust | undefined;
  readonly #channels: number;

  constructor(rust: Rust, channels: number) {
    this.#rust = rust;
    this.#channels = channels;
  }

  protected call<Value>(work: (rust: Rust) => Value): Value {
    const rust = this.#rust;
    if (!rust) {
      throw new TonicaError("the audio has been finished; start a new stream");
    }
    return callRust(() => work(rust));
  }

  push(samples: Samples): void {
    this.call((rust) => pushSamples(rust, samples, this.#channels));
  }

  finish(): Result {
    return this.call((rust) => {
      this.#rust = undefined;
      return JSON.parse(rust.finish());
    });
  }
}

class LiveSession extends Session<wasm_bindgen.Live, Segment[]> implements Live {
  current(): Segment | null {
    return this.call((rust) => JSON.parse(rust.current()));
  }

  takeFinished(): Segment[] {
    return this.call((rust) => JSON.parse(rust.takeFinished()));
  }
}

/** @internal */
export function wrapStream(rust: wasm_bindgen.Stream, channels: number): Stream {
  return new Session<wasm_bindgen.Stream, Estimate>(rust, channels);
}

/** @internal */
export function wrapLive(rust: wasm_bindgen.Live, channels: number): Live {
  return new LiveSession(rust, channels);
}
