// The page's memory and its longest pause while it analyses 500 files. It needs Linux and ffmpeg.

import { execFileSync } from "node:child_process";
import { linkSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { folderWith, PIECE } from "../../crates/tonica-wasm/tests/common.js";
import { drop, launch, open } from "../../examples/web/tests/browser.js";

const FILES = 500;
const STAGE_FILES = 100;

const folder = folderWith({});
const first = join(folder, "0.mp3");
execFileSync("ffmpeg", ["-v", "error", "-i", PIECE, "-ar", "44100", "-ac", "2", "-b:a", "320k", first]);
for (let index = 1; index < FILES; index++) {
  linkSync(first, join(folder, `${index}.mp3`));
}

const browser = await launch();
const page = await open(browser);
const session = await browser.newBrowserCDPSession();

/** The memory of the process that runs the page and its workers, in MB. Chromium also keeps smaller, idle ones. */
async function memory(): Promise<number> {
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  const kibibytes = processInfo
    .filter(({ type }) => type === "renderer")
    .map(({ id }) => Number(readFileSync(`/proc/${id}/status`, "utf8").match(/RssAnon:\s+(\d+)/)?.[1]));
  return Math.round((Math.max(...kibibytes) * 1024) / 1e6);
}

await page.evaluate(`
  window.longestTask = 0;
  new PerformanceObserver((tasks) => {
    longestTask = Math.max(longestTask, ...tasks.getEntries().map((task) => task.duration));
  }).observe({ type: "longtask" });
`);
const before = await memory();
await drop(page, folder);
const peaks: number[] = Array(FILES / STAGE_FILES).fill(0);
for (let done = 0; done < FILES; ) {
  await setTimeout(250);
  const stage = Math.floor(done / STAGE_FILES);
  peaks[stage] = Math.max(peaks[stage] ?? 0, await memory());
  done = await page.evaluate("document.querySelectorAll('#rows .chip, #rows .failed').length");
}
const summary = await page.locator("#summary").textContent();
if (summary !== `${FILES} tracks`) {
  throw new Error(`the page says: ${summary}`);
}
await setTimeout(3000);
await (await page.context().newCDPSession(page)).send("HeapProfiler.collectGarbage");
await setTimeout(3000);

const megabytes = Math.round((FILES * readFileSync(first).length) / 1e6);
console.log(`| The page with ${FILES} MP3 files of ${megabytes} MB in all | |\n|---|--:|`);
console.log(`| Memory before, MB | ${before} |`);
console.log(`| Most memory in each ${STAGE_FILES} files, MB | ${peaks.join(", ")} |`);
console.log(`| Memory afterwards, once garbage is collected, MB | ${await memory()} |`);
// Browsers report only tasks of 50 ms or more.
console.log(`| Longest task on the page's thread, ms | ${(await page.evaluate("longestTask")) || "under 50"} |`);
await browser.close();
