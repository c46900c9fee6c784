import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Detector, init, isAudioFile, TonicaError, toCsv, toWav } from "tonica";
import {
  assertAlike,
  assertNear,
  au,
  cadence,
  command,
  FIXTURES,
  folderWith,
  jsonLines,
  PIECE,
  ROOT,
  wav,
} from "./common.js";

await init();
const detector = new Detector();
const piece = readFileSync(PIECE);

test("the bundled piece goes from A minor to E minor", () => {
  const estimate = detector.detectBytes(piece);
  assert.deepEqual([estimate.key, estimate.camelot, estimate.open_key], ["A minor", "8A", "1m"]);
  assert.deepEqual(
    estimate.segments.map(({ key }) => key),
    ["A minor", "E minor"],
  );
  assertNear(estimate.segments[1].start, 38, 3);
});

for (const [options, part, args] of [
  [{}, {}, []],
  [{ notation: "camelot", model: "profile" }, {}, ["--notation", "camelot", "--model", "profile"]],
  [{ detail: "fine", steps: true }, {}, ["--detail", "fine", "--steps"]],
  [{}, { start: 42, end: 65 }, ["--start", "42", "--end", "65"]],
]) {
  test(`an estimate is the command's JSON with [${args.join(" ")}]`, () => {
    const { path, ...expected } = JSON.parse(
      command(ROOT, PIECE, "--format=json", "--changes", "--probabilities", ...args),
    );
    assertAlike(new Detector(options).detectBytes(piece, part), expected);
  });
}

test("every format gives the command's length, or its error", () => {
  const names = readdirSync(FIXTURES);
  const records = jsonLines(command(FIXTURES, "--format=json", ...names));
  assert.equal(records.length, names.length);
  for (const { path, error, duration, warnings } of records) {
    const detect = () => detector.detectBytes(readFileSync(join(FIXTURES, path)));
    if (error) {
      assert.throws(detect, { name: "TonicaError", message: error }, path);
    } else {
      const estimate = detect();
      assert.deepEqual([estimate.duration, estimate.warnings], [duration, warnings], path);
    }
  }
});

test("bytes can come in any of their forms", async () => {
  const bytes = wav(cadence("D major", 8));
  const expected = detector.detectBytes(bytes);
  assert.equal(expected.key, "D major");
  const padded = new Uint8Array(bytes.length + 7);
  padded.set(bytes, 3);
  assert.deepEqual(detector.detectBytes(new DataView(padded.buffer, 3, bytes.length)), expected);
  assert.deepEqual(detector.detectBytes(new Uint8Array(bytes).buffer), expected);
  assert.deepEqual(await detector.detectBlob(new Blob([bytes])), expected);
});

test("a model file's bytes are a model", () => {
  const model = readFileSync(join(ROOT, "crates/tonica-infer/weights/equivariant.safetensors"));
  assert.deepEqual(new Detector({ model }).detectBytes(piece), detector.detectBytes(piece));
  assert.throws(() => new Detector({ model: model.subarray(0, 1000) }), TonicaError);
});

test("bad input is refused by its cause", async () => {
  assert.throws(() => detector.detectBytes(new Uint8Array()), { name: "TonicaError", message: "the file is empty" });
  assert.throws(() => detector.detectBytes("song.mp3"), { name: "TypeError", message: /Uint8Array/ });
  await assert.rejects(detector.detectBlob(piece), { name: "TypeError", message: /Blob/ });
  assert.throws(() => detector.detectBytes(piece, { start: 500 }), { name: "TonicaError", message: /past the end/ });
  assert.throws(() => detector.detectBytes(piece, { start: Number.NaN }), /not a time/);
  assert.throws(() => new Detector({ model: "best" }), /equivariant, profile, krumhansl/);
  assert.throws(() => new Detector({ detail: "coarse" }), /normal or fine/);
  assert.throws(() => new Detector({ notation: "solfege" }), { name: "TonicaError", message: /solfege/ });
});

test("progress rises to the length, and throwing from it cancels", () => {
  const reports = [];
  const estimate = detector.detectBytes(piece, { onProgress: (progress) => reports.push(progress) });
  assert.ok(reports.slice(1).every(({ seconds }, index) => seconds > reports[index].seconds));
  assertNear(reports.at(-1).seconds, estimate.duration, 0.001);
  assertNear(reports[0].totalSeconds, estimate.duration, 0.1);

  const reason = new Error("enough");
  let calls = 0;
  const onProgress = () => {
    calls += 1;
    throw reason;
  };
  assert.throws(
    () => detector.detectBytes(piece, { onProgress }),
    (error) => error === reason,
  );
  assert.equal(calls, 1);
  assert.deepEqual(detector.detectBytes(piece), estimate);
});

test("memory grows with neither the number of files nor their size", (context) => {
  const instantiate = context.mock.method(WebAssembly, "Instance");
  const watched = new Detector();
  const { memory } = instantiate.mock.calls[0].result.exports;
  const short = wav(cadence("D major", 2));
  const detectSome = () => {
    for (let round = 0; round < 100; round++) {
      watched.detectBytes(short);
      assert.throws(() => watched.detectBytes(short.subarray(0, 20)));
    }
  };
  detectSome();
  const settled = memory.buffer.byteLength;
  detectSome();
  assert.equal(memory.buffer.byteLength, settled);

  const long = wav(cadence("D major", 300));
  watched.detectBytes(long);
  assert.ok(memory.buffer.byteLength - settled < long.length / 10);
});

test("a detector goes on after its WebAssembly has stopped", (context) => {
  const expected = detector.detectBytes(piece);
  // No known file makes a decoder panic, so the same error is thrown from a call that Rust makes.
  const { Instance } = WebAssembly;
  let instances = 0;
  context.mock.method(WebAssembly, "Instance", function (module, imports) {
    instances += 1;
    const functions = Object.values(imports)[0];
    if (instances === 1) {
      functions[Object.keys(functions).find((name) => name.includes("report"))] = () => {
        throw new WebAssembly.RuntimeError("unreachable");
      };
    }
    return Reflect.construct(Instance, [module, imports], new.target);
  });
  const stopping = new Detector();
  assert.throws(() => stopping.detectBytes(piece), { name: "TonicaError", message: /damaged/ });
  assert.deepEqual(stopping.detectBytes(piece), expected);
  assert.equal(instances, 2);
});

for (const [options, args] of [
  [{}, []],
  [{ notation: "camelot", probabilities: true }, ["--notation=camelot", "--probabilities"]],
  [{ changes: true }, ["--changes"]],
]) {
  test(`the CSV is the command's with [${args.join(" ")}]`, () => {
    const files = {
      "piece.ogg": piece,
      '=SUM(1,"2") é\n.wav': wav(cadence("G minor", 8)),
      "cut off.wav": wav(cadence("F major", 8)).subarray(0, 200_000),
      "silent.wav": wav(new Float32Array(40_000)),
      "text.mp3": "no music",
    };
    const folder = folderWith(files);
    const records = jsonLines(command(folder, ...Object.keys(files), "--format=json", "--changes", "--probabilities"));
    assert.ok(records[2].warnings);
    const results = records.map(({ path: file, error, ...estimate }) => (error ? { file, error } : { file, estimate }));
    assert.equal(toCsv(results, options), command(folder, ...Object.keys(files), "--format=csv", ...args));
  });
}

test("toWav keeps every sample", async () => {
  const samples = cadence("C major", 2);
  const converted = await toWav(new Blob([au(samples)]));
  assert.deepEqual(Buffer.from(await converted.arrayBuffer()), wav(samples));
  await assert.rejects(toWav(new Blob(["no music"])), { name: "TonicaError", message: /not audio/ });
});

test("folders give audio files, less the companions that macOS writes", () => {
  const names = ["a.MP3", "set/b.flac", "cover.jpg", "set/._b.flac", "mp3"];
  assert.deepEqual(names.filter(isAudioFile), ["a.MP3", "set/b.flac"]);
});
