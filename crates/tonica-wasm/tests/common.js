// Audio with a known key, and the command to compare with. The page's tests use these too.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../../../", import.meta.url));
export const PIECE = join(ROOT, "examples/piece.ogg");
export const FIXTURES = join(ROOT, "crates/tonica-audio/tests/fixtures");
export const RATE = 16_000;

const TONICS = ["C", "Db", "D", "Eb", "E", "F", "F#", "G", "Ab", "A", "Bb", "B"];
const CADENCES = {
  major: [
    [0, 4, 7],
    [5, 9, 12],
    [7, 11, 14],
    [0, 4, 7],
  ],
  minor: [
    [0, 3, 7],
    [5, 8, 12],
    [7, 11, 14],
    [0, 3, 7],
  ],
};

/** The chords I, IV, V and I of a key over their roots, a second each and again and again. */
export function cadence(key, seconds, rate = RATE) {
  const [tonic, mode] = key.split(" ");
  const samples = new Float32Array(seconds * rate);
  for (let second = 0; second < seconds; second++) {
    if (second >= 4) {
      samples.copyWithin(second * rate, (second - 4) * rate, (second - 3) * rate);
      continue;
    }
    const chord = CADENCES[mode][second];
    for (const semitones of [chord[0] - 24, ...chord]) {
      const hertz = 261.626 * 2 ** ((TONICS.indexOf(tonic) + semitones) / 12);
      for (let index = 0; index < rate; index++) {
        const phase = (2 * Math.PI * hertz * index) / rate;
        const tone = Math.sin(phase) + Math.sin(2 * phase) / 2 + Math.sin(3 * phase) / 4;
        samples[second * rate + index] += 0.1 * tone * Math.exp((-2 * index) / rate);
      }
    }
  }
  return samples;
}

export function joined(...parts) {
  return Float32Array.from(parts.flatMap((part) => Array.from(part)));
}

export function toInt16(samples) {
  return Int16Array.from(samples, (sample) => Math.round(sample * 32768));
}

export function wav(samples, rate = RATE) {
  const data = Buffer.from(toInt16(samples).buffer);
  const header = Buffer.from("RIFF....WAVEfmt \x10\0\0\0\x01\0\x01\0........\x02\0\x10\0data....", "latin1");
  header.writeUInt32LE(36 + data.length, 4);
  header.writeUInt32LE(rate, 24);
  header.writeUInt32LE(2 * rate, 28);
  header.writeUInt32LE(data.length, 40);
  return Buffer.concat([header, data]);
}

/** A Sun audio file, which Chromium cannot play. */
export function au(samples) {
  const header = Buffer.from(Uint32Array.of(0x2e736e64, 24, 2 * samples.length, 3, RATE, 1).buffer).swap32();
  return Buffer.concat([header, Buffer.from(toInt16(samples).buffer).swap16()]);
}

/** A temporary folder with these files, which goes when the process ends. */
export function folderWith(files) {
  const folder = mkdtempSync(join(tmpdir(), "tonica-"));
  process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

/** What the command prints. It is the one that `cargo test` builds, unless `TONICA` has another's path. */
export function command(folder, ...args) {
  const program = resolve(ROOT, process.env.TONICA ?? "target/debug/tonica");
  const { error, stdout } = spawnSync(program, args, { cwd: folder, encoding: "utf8" });
  assert.ifError(error);
  return stdout;
}

export function jsonLines(text) {
  return text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

export function assertNear(actual, expected, tolerance) {
  assert.ok(Math.abs(actual - expected) <= tolerance, `${actual} is not within ${tolerance} of ${expected}`);
}

/** Equal, but for the last digit of rounded numbers, which depends on the processor's instructions. */
export function assertAlike(actual, expected, name = "") {
  if (typeof expected === "number") {
    assertNear(actual, expected, name === "tuning_cents" ? 0.11 : 0.0011);
  } else if (typeof expected === "object" && expected !== null) {
    assert.deepEqual(Object.keys(actual), Object.keys(expected));
    for (const [field, value] of Object.entries(expected)) {
      assertAlike(actual[field], value, field);
    }
  } else {
    assert.equal(actual, expected);
  }
}
