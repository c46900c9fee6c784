// From the arrays that callers have to the two kinds that Rust takes.

import type { SampleArray, SampleFormat, Samples } from "./types.js";

/** Rust copies each chunk into memory that never shrinks, so long arrays are cut up. */
const CHUNK_SAMPLES = 1 << 15;
const LARGEST_U32 = 2 ** 32 - 1;

export interface SampleSink {
  push(samples: Float32Array): void;
  pushInt16(samples: Int16Array): void;
}

/** WebAssembly would turn any other value into some whole number without a word. */
function checkedCount(value: number, name: string): number {
  if (!Number.isInteger(value) || value < 0 || value > LARGEST_U32) {
    throw new TypeError(`${name} must be a positive whole number, not ${value}`);
  }
  return value;
}

export function checkedFormat(format: SampleFormat): Required<SampleFormat> {
  if (typeof format !== "object" || format === null) {
    throw new TypeError("give the format of the samples, as in { sampleRate: 44100 }");
  }
  return {
    sampleRate: checkedCount(format.sampleRate, "sampleRate"),
    channels: checkedCount(format.channels ?? 1, "channels"),
  };
}

/** Unlike `instanceof`, this holds for arrays from another frame or from a test runner's sandbox. */
function checkedKind(samples: SampleArray): string {
  const kind = samples?.[Symbol.toStringTag];
  if (kind !== "Float32Array" && kind !== "Float64Array" && kind !== "Int16Array") {
    throw new TypeError("samples must be a Float32Array, a Float64Array or an Int16Array, or one for each channel");
  }
  return kind;
}

export function isPlanar(samples: Samples): samples is readonly SampleArray[] {
  return Array.isArray(samples) && typeof samples[0] !== "number";
}

export function pushSamples(sink: SampleSink, samples: Samples, channels: number): void {
  if (isPlanar(samples)) {
    pushPlanar(sink, samples, channels);
  } else {
    pushInterleaved(sink, samples);
  }
}

function pushInterleaved(sink: SampleSink, samples: SampleArray): void {
  const kind = checkedKind(samples);
  for (let start = 0; start < samples.length; start += CHUNK_SAMPLES) {
    const chunk = samples.subarray(start, start + CHUNK_SAMPLES);
    if (kind === "Int16Array") {
      sink.pushInt16(chunk as Int16Array);
    } else {
      sink.push(kind === "Float32Array" ? (chunk as Float32Array) : new Float32Array(chunk));
    }
  }
}

function pushPlanar(sink: SampleSink, planes: readonly SampleArray[], channels: number): void {
  const [first] = planes;
  if (!first || planes.length !== channels) {
    throw new TypeError(`channels is ${channels}, but the list of channels has ${planes.length}`);
  }
  const kind = checkedKind(first);
  if (planes.some((plane) => checkedKind(plane) !== kind || plane.length !== first.length)) {
    throw new TypeError("all channels must have the same type and length");
  }
  const chunkFrames = Math.min(first.length, Math.ceil(CHUNK_SAMPLES / channels));
  const interleaved = new (kind === "Int16Array" ? Int16Array : Float32Array)(chunkFrames * channels);
  for (let start = 0; start < first.length; start += chunkFrames) {
    const frames = Math.min(chunkFrames, first.length - start);
    for (const [channel, plane] of planes.entries()) {
      for (let frame = 0; frame < frames; frame++) {
        interleaved[frame * channels + channel] = plane[start + frame] as number;
      }
    }
    pushInterleaved(sink, interleaved.subarray(0, frames * channels));
  }
}
