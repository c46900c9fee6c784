// How often the package gives the command's key: agreement.ts SHEET, where the sheet's first column has the files.

import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Detector, type Estimate, init } from "tonica";
import { command, jsonLines } from "../../crates/tonica-wasm/tests/common.js";

const sheet = process.argv[2];
if (!sheet) {
  throw new Error("usage: agreement.ts SHEET");
}
const [, ...rows] = readFileSync(sheet, "utf8").trim().split("\n");
const files = rows.map((row) => row.split(",")[0] ?? "");
const answers: (Estimate & { path: string })[] = jsonLines(
  command(dirname(sheet), "--format=json", "--changes", ...files),
);

await init();
const detector = new Detector();
const timeline = ({ segments }: Estimate): string => segments.map(({ key, start }) => `${key} ${start}`).join();
let sameKeys = 0;
let sameTimelines = 0;
let largestDifference = 0;
for (const theirs of answers) {
  const ours = detector.detectBytes(readFileSync(join(dirname(sheet), theirs.path)));
  sameKeys += Number(ours.key === theirs.key);
  sameTimelines += Number(timeline(ours) === timeline(theirs));
  if (ours.key !== null && theirs.key !== null) {
    largestDifference = Math.max(largestDifference, Math.abs(ours.confidence - theirs.confidence));
  }
}

console.log(`| Beside the command, on ${files.length} files | |\n|---|--:|`);
console.log(`| The same key | ${sameKeys} |`);
console.log(`| The same segments | ${sameTimelines} |`);
console.log(`| The largest difference in confidence | ${largestDifference.toFixed(3)} |`);
