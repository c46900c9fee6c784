/** A way to write keys: `A minor`, `Am`, `8A`, `1m` or `A:minor`. */
export type Notation = "standard" | "short" | "camelot" | "open-key" | "jams";

/** A stretch that was heard in one key. */
export interface Segment {
  /** Where it begins, in seconds. */
  start: number;
  /** Where it ends, in seconds. */
  end: number;
  key: string;
  /** The probability of that key over this stretch, from 0 to 1. */
  confidence: number;
  /** How far its music lies from A = 440 Hz. */
  tuning_cents: number;
}

/** What the model heard in about a second of audio. */
export interface Step {
  /** Where it begins, in seconds. */
  start: number;
  /** Where it ends, in seconds. */
  end: number;
  /** The chance that there is a key in it at all. */
  tonal: number;
  /** The probability of each of the 24 keys. */
  probabilities: Record<string, number>;
}

/** What every estimate has. */
export interface EstimateBase {
  /** Where the analysed audio begins, in seconds, unless that is 0. */
  start?: number;
  /** The length of the analysed audio, in seconds. */
  duration: number;
  /** The keys over time, in order, with gaps where 15 s or more have no music. It is empty when there is no key. */
  segments: Segment[];
  /** The probability of each of the 24 keys, given that there is one. */
  probabilities: Record<string, number>;
  /** What the model heard moment by moment, from a detector with the option `steps`. */
  steps?: Step[];
  /** Damage that the decoder read past, if there was any. */
  warnings?: string[];
}

/** The estimate for audio that has a key. */
export interface KeyEstimate extends EstimateBase {
  /** The key of the whole, in the detector's notation. */
  key: string;
  /** Its Camelot code, such as `8A`. */
  camelot: string;
  /** Its Open Key code, such as `1m`. */
  open_key: string;
  /** The chance that it is exactly right, from 0 to 1. */
  confidence: number;
  /** The second most likely key. */
  runner_up: string;
  /** How far the music lies from A = 440 Hz, from -50 to 50 cents. */
  tuning_cents: number;
  /** The share of the music that is in the key, from 0 to 1. */
  key_share: number;
}

/** The estimate for audio that has no key. */
export interface NoKeyEstimate extends EstimateBase {
  key: null;
  reason: "too short" | "silent" | "unpitched";
}

/** What a detector heard: plain data with the fields of the command's JSON. Test `key` against `null` first. */
export type Estimate = KeyEstimate | NoKeyEstimate;

/** How far the detection of a file has come. */
export interface Progress {
  /** The audio that has been analysed, in seconds. */
  seconds: number;
  /** The audio that is to be analysed in all, if the file states its length. */
  totalSeconds: number | undefined;
}

/** Bytes in any of their usual forms, Node's `Buffer` among them. */
export type Bytes = ArrayBufferLike | ArrayBufferView;

/** Samples of one channel, or of several that are interleaved. */
export type SampleArray = Float32Array | Float64Array | Int16Array;

/** One array of interleaved channels, or a list with an array for each channel, as Web Audio gives them. */
export type Samples = SampleArray | readonly SampleArray[];

/** What samples stand for. */
export interface SampleFormat {
  /** In Hz, at least 7,200. */
  sampleRate: number;
  /** The number of channels, which are mixed as a file's are. The default is 1. */
  channels?: number;
}

/** The part of Web Audio's `AudioBuffer` that a detector reads. */
export interface AudioBufferLike {
  readonly sampleRate: number;
  readonly numberOfChannels: number;
  getChannelData(channel: number): Float32Array;
}

/** An address to fetch `tonica.wasm` from, or its response, bytes or compiled module. */
export type WasmSource = string | URL | Response | BufferSource | WebAssembly.Module;
