import assert from "node:assert/strict";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import { Detector, describeKey, init } from "tonica";
import { assertAlike, assertNear, cadence, joined, RATE, toInt16 } from "./common.js";

await init();
const detector = new Detector();
const mono = { sampleRate: RATE };
const music = cadence("F# minor", 12);
const expected = detector.detect(music, mono);

test("cadences give their keys at the usual rates", () => {
  for (const [key, sampleRate] of [
    ["Eb major", 8000],
    ["B minor", 44_100],
    ["A major", 48_000],
  ]) {
    const estimate = detector.detect(cadence(key, 8, sampleRate), { sampleRate });
    assert.deepEqual([estimate.key, estimate.duration], [key, 8]);
  }
});

test("every type of array gives the same estimate", () => {
  assert.equal(expected.key, "F# minor");
  assert.deepEqual(detector.detect(Float64Array.from(music), mono), expected);
  assert.deepEqual(detector.detect(runInNewContext("Float32Array.from(music)", { music }), mono), expected);
  const whole = toInt16(music);
  assertAlike(
    detector.detect(whole, mono),
    detector.detect(
      Float32Array.from(whole, (sample) => sample / 32768),
      mono,
    ),
  );
});

test("channels can be interleaved, listed or in an AudioBuffer", () => {
  const silence = new Float32Array(music.length);
  const interleaved = Float32Array.from({ length: 2 * music.length }, (_, index) => (index % 2) * music[index >> 1]);
  const stereo = detector.detect(interleaved, { sampleRate: RATE, channels: 2 });
  assert.deepEqual([stereo.key, stereo.duration], ["F# minor", 12]);
  assert.deepEqual(detector.detect([silence, music], mono), stereo);
  const buffer = { sampleRate: RATE, numberOfChannels: 2, getChannelData: (channel) => [silence, music][channel] };
  assert.deepEqual(detector.detectAudioBuffer(buffer), stereo);
});

test("a stream gives the estimate of the whole, however it is cut", () => {
  const stream = detector.stream(mono);
  for (let start = 0; start < music.length; start += 777) {
    stream.push(music.subarray(start, start + 777));
  }
  assert.deepEqual(stream.finish(), expected);
  assert.throws(() => stream.push(music), { name: "TonicaError", message: /finished/ });
});

test("audio without a key has a reason", () => {
  const reason = (samples) => detector.detect(samples, mono).reason;
  assert.equal(reason(new Float32Array(3 * RATE)), "silent");
  assert.equal(reason(music.subarray(0, 1000)), "too short");
  assert.equal(detector.detect([new Float32Array()], mono).key, null);
});

test("live audio turns to a new key, and finishes the old one", () => {
  const live = new Detector({ notation: "camelot" }).live(mono);
  assert.equal(live.current(), null);
  const audio = joined(cadence("C major", 32), cadence("E major", 60));
  const heard = new Set();
  const finished = [];
  for (let start = 0; start < audio.length; start += RATE) {
    live.push(audio.subarray(start, start + RATE));
    heard.add(live.current()?.key);
    finished.push(...live.takeFinished());
  }
  assert.deepEqual([...heard], [undefined, "8B", "12B"]);
  assert.deepEqual(
    finished.map(({ key }) => key),
    ["8B"],
  );
  assertNear(finished[0].end, 32, 3);
  assert.deepEqual(
    live.finish().map(({ key, end }) => [key, end]),
    [["12B", 92]],
  );
});

test("samples that would be misread are refused", () => {
  const refused = (samples, format, message) => assert.throws(() => detector.detect(samples, format), message);
  refused([0.1, 0.2], mono, /Float32Array/);
  refused(new Uint8Array(100), mono, /Float32Array/);
  refused(music, 44_100, /sampleRate: 44100/);
  refused(music, {}, /sampleRate must be/);
  refused(music, { sampleRate: 44.1 }, /not 44.1/);
  refused(music, { sampleRate: 2 ** 32 + RATE }, /sampleRate must be/);
  refused(music, { sampleRate: 4000 }, { name: "TonicaError", message: /4000/ });
  refused(music, { sampleRate: RATE, channels: 0 }, { name: "TonicaError", message: /0 channels/ });
  refused([music, music.subarray(1)], mono, /same type and length/);
  refused([music], { sampleRate: RATE, channels: 2 }, /channels is 2/);
});

test("a key is described from any notation", () => {
  assert.deepEqual(describeKey("11a"), {
    name: "F# minor",
    short: "F#m",
    camelot: "11A",
    open_key: "4m",
    tonic: "F#",
    mode: "minor",
    compatible: ["F# minor", "A major", "C# minor", "B minor"],
  });
  assert.throws(() => describeKey("13A"), { name: "TonicaError", message: /13A/ });
});
