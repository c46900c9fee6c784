// Samples to key, beside essentia.js in the same Node.

import { createRequire } from "node:module";
import { Detector, init } from "tonica";
import { cadence } from "../../crates/tonica-wasm/tests/common.js";

interface Vector {
  delete(): void;
}

interface Essentia {
  arrayToVector(samples: Float32Array): Vector;
  KeyExtractor(audio: Vector, ...settings: unknown[]): { key: string; scale: string };
}

const ROUNDS = 9;
const KEY = "D major";
const CASES = [
  { seconds: 30, sampleRate: 44_100 },
  { seconds: 240, sampleRate: 44_100 },
  { seconds: 240, sampleRate: 48_000 },
];
/** `KeyExtractor` takes its settings by position. These come before the sample rate, and keep their defaults. */
const SETTINGS_BEFORE_RATE = Array(9).fill(undefined);

const { Essentia, EssentiaWASM } = createRequire(import.meta.url)("essentia.js");
const essentia: Essentia = new Essentia(EssentiaWASM);
await init();
const detector = new Detector();

/** The CPU time of the whole process, in milliseconds. A wrong answer would make it meaningless. */
function cpuTime(detect: () => string | null): number {
  const before = process.cpuUsage();
  const key = detect();
  const { user, system } = process.cpuUsage(before);
  if (key !== KEY) {
    throw new Error(`the answer is ${key}, and not ${KEY}`);
  }
  return (user + system) / 1000;
}

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
}

console.log("| Samples to key, ms | tonica | essentia.js | Ratio |\n|---|--:|--:|--:|");
for (const { seconds, sampleRate } of CASES) {
  const samples = cadence(KEY, seconds, sampleRate).map((sample) => sample + 0.01 * (Math.random() - 0.5));
  // The copy into essentia.js's memory is not timed, though tonica's is.
  const vector = essentia.arrayToVector(samples);
  const ours: number[] = [];
  const theirs: number[] = [];
  for (let round = 0; round <= ROUNDS; round++) {
    ours.push(cpuTime(() => detector.detect(samples, { sampleRate }).key));
    theirs.push(
      cpuTime(() => {
        const { key, scale } = essentia.KeyExtractor(vector, ...SETTINGS_BEFORE_RATE, sampleRate);
        return `${key} ${scale}`;
      }),
    );
  }
  vector.delete();
  // The first round is the warm-up.
  const ourTime = median(ours.slice(1));
  const theirTime = median(theirs.slice(1));
  const cells = [ourTime.toFixed(1), theirTime.toFixed(1), `${(theirTime / ourTime).toFixed(1)}x`];
  console.log(`| ${seconds} s, ${sampleRate} Hz | ${cells.join(" | ")} |`);
}
