// The page in headless Chromium.

import { execFileSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { ROOT } from "../../../crates/tonica-wasm/tests/common.js";

export const PAGE = pathToFileURL(`${ROOT}examples/web/dist/index.html`).href;

/** Starts the Chromium on the path, or the one that `CHROMIUM` names. */
export function launch(...args) {
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic", ...args] });
}

/** The page when it is ready. `page.problems` gathers its errors, and its requests for anything but itself. */
export async function open(browser, options = {}, address = PAGE) {
  const page = await browser.newPage(options);
  page.setDefaultTimeout(120_000);
  page.problems = [];
  page.on("pageerror", (error) => page.problems.push(error.message));
  page.on("console", (message) => message.type() === "error" && page.problems.push(message.text()));
  page.on("request", (request) => {
    if (request.url() !== address && !/^(blob|data):/.test(request.url())) {
      page.problems.push(request.url());
    }
  });
  await page.goto(address);
  await page.locator("#choose-files:enabled").waitFor();
  return page;
}

/** Drags paths onto the page, as a file manager does. */
export async function drop(page, ...files) {
  const session = await page.context().newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await session.send("Input.dispatchDragEvent", {
      type,
      x: 200,
      y: 200,
      data: { items: [], files, dragOperationsMask: 1 },
    });
  }
}

/** Waits until the table has this many tracks, all finished. */
export function finished(page, count) {
  return page.locator("#summary", { hasText: new RegExp(`^${count.toLocaleString("en")} tracks?(,|$)`) }).waitFor();
}

export async function exportedCsv(page) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.locator("#export").click()]);
  return Buffer.concat(await (await download.createReadStream()).toArray()).toString();
}
