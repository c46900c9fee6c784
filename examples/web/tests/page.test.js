import assert from "node:assert/strict";
import { once } from "node:events";
import { linkSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { after, test } from "node:test";
import axe from "axe-core";
import {
  assertNear,
  au,
  cadence,
  command,
  folderWith,
  joined,
  PIECE,
  RATE,
  ROOT,
  wav,
} from "../../../crates/tonica-wasm/tests/common.js";
import { drop, exportedCsv, finished, launch, open } from "./browser.js";

const PHONE = { viewport: { width: 360, height: 720 }, isMobile: true, hasTouch: true };
const MARKUP_NAME = "=1+1 <img src=x onerror=alert(1)>.wav";

const folder = folderWith({
  "Set/a piece.ogg": readFileSync(PIECE),
  "Set/b broken.mp3": "no music",
  "Set/c silent.wav": wav(new Float32Array(3 * RATE)),
  "Set/cover.jpg": "a picture",
  "Set/._a piece.ogg": "from macOS",
  "Set/more/d.au": au(cadence("E major", 20)),
  "Set/more/e.wav": wav(cadence("C major", 8)).subarray(0, 240_000),
  "Pictures/cover.jpg": "a picture",
  [MARKUP_NAME]: wav(cadence("G minor", 8)),
  "gap.wav": wav(joined(cadence("C major", 32), new Float32Array(90 * RATE), cadence("E major", 32))),
  "microphone.wav": wav(cadence("D major", 16, 48_000), 48_000),
});
const SET = join(folder, "Set");

const browser = await launch(
  "--use-fake-device-for-media-stream",
  `--use-file-for-fake-audio-capture=${join(folder, "microphone.wav")}`,
);
after(() => browser.close());

/** A test on the page from the disk, which must have no error and make no request. */
function pageTest(name, options, body) {
  test(name, async (context) => {
    const page = await open(browser, options);
    context.after(() => page.close());
    await body(page);
    assert.deepEqual(page.problems, []);
  });
}

async function addSet(page) {
  await drop(page, SET);
  await finished(page, 5);
}

const names = (page) => page.locator("#rows button").allTextContents();
const row = (page, name) => page.locator("#rows tr", { hasText: name });
const button = (page, name) => page.getByRole("button", { name, exact: true });

/** Waits until the audio is really playing, and gives the place where that began. */
async function playingFrom(page) {
  for (let attempt = 0; attempt < 1000; attempt++) {
    const start = await page
      .locator("audio")
      .evaluate(({ paused, seeking, played }) =>
        !paused && !seeking && played.length > 0 ? played.start(played.length - 1) : null,
      );
    if (start !== null) {
      return start;
    }
    await page.waitForTimeout(50);
  }
  assert.fail("nothing plays");
}

async function clickTimeline(page, share) {
  const { width } = await page.locator("#timeline").boundingBox();
  await page.locator("#timeline").click({ position: { x: share * width, y: 20 } });
}

async function assertAccessible(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate("axe.run()");
  assert.deepEqual(
    violations.map(({ id, nodes }) => `${id}: ${nodes.map(({ target }) => target)}`),
    [],
  );
}

/** Serves files from the checkout on localhost, and gives the address. */
async function serve(context) {
  const server = createServer(({ url }, response) => {
    const type = { js: "text/javascript", html: "text/html" }[url.split(".").at(-1)] ?? "text/plain";
    const isKnown = /^\/(crates|examples)\/[\w/-]+\.\w+$/.test(url);
    response.writeHead(200, { "content-type": type }).end(isKnown ? readFileSync(join(ROOT, url)) : "");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  context.after(() => server.close());
  return `http://127.0.0.1:${server.address().port}`;
}

pageTest("a dropped folder fills the table", {}, async (page) => {
  await page.getByText("Your music never leaves this device").waitFor();
  await addSet(page);
  assert.deepEqual(await names(page), ["a piece.ogg", "b broken.mp3", "c silent.wav", "d.au", "e.wav"]);
  assert.match(await row(page, "a piece").innerText(), /A minor\s+2 keys\s+8A\s+\d+%\s+1:10/);
  assert.match(await row(page, "b broken").innerText(), /Error: not audio in any known format/);
  assert.match(await row(page, "c silent").innerText(), /No key: it is silent/);
  assert.match(await row(page, "e.wav").innerText(), /Set\/more\s+Read with a warning\s+C major\s+8B/);

  await drop(page, join(folder, MARKUP_NAME));
  await finished(page, 6);
  await drop(page, join(folder, MARKUP_NAME));
  await page.getByText("That track is in the table already.").waitFor();
  await drop(page, join(folder, "Pictures"));
  await page.getByText("No audio files were found there.").waitFor();
  assert.equal((await names(page)).length, 6);
});

pageTest("a chosen folder exports the command's CSV", {}, async (page) => {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, "Add a folder").click()]);
  await chooser.setFiles(SET);
  await finished(page, 5);
  const cells = (csv) => csv.split("\n").map((line) => line.split(","));
  const expected = cells(command(folder, "Set", "--format=csv"));
  const actual = cells(await exportedCsv(page));
  // The last digit of these depends on the processor's instructions.
  for (const [name, tolerance] of [
    ["confidence", 0.0011],
    ["key_share", 0.0011],
    ["tuning_cents", 0.11],
  ]) {
    const column = expected[0].indexOf(name);
    for (const [index, line] of expected.entries()) {
      if (index > 0 && line[column]) {
        assertNear(Number(actual[index][column]), Number(line[column]), tolerance);
        actual[index][column] = line[column];
      }
    }
  }
  assert.deepEqual(actual, expected);
});

pageTest("a file that has gone since it was chosen says so", {}, async (page) => {
  const path = join(folderWith({ "gone.wav": wav(cadence("A major", 4)) }), "gone.wav");
  // The page hears of the choice only after the file is removed.
  await page.evaluate(() =>
    addEventListener("change", (event) => event.stopPropagation(), { capture: true, once: true }),
  );
  await page.locator("#file-input").setInputFiles(path);
  rmSync(path);
  await page.locator("#file-input").dispatchEvent("change");
  await finished(page, 1);
  assert.match(await row(page, "gone").innerText(), /may have been moved/);
});

pageTest("a file's name stays text", {}, async (page) => {
  await drop(page, join(folder, MARKUP_NAME));
  await finished(page, 1);
  await button(page, MARKUP_NAME).click();
  assert.equal(await page.locator("#detail-name").textContent(), MARKUP_NAME);
  assert.equal(await page.locator("img").count(), 0);
  assert.ok((await exportedCsv(page)).includes(`\n'${MARKUP_NAME},G minor,6A,`));
});

pageTest("the table sorts and filters, and exports what it shows", {}, async (page) => {
  await addSet(page);
  await button(page, "Camelot").click();
  assert.deepEqual(await names(page), ["a piece.ogg", "e.wav", "d.au", "b broken.mp3", "c silent.wav"]);
  await button(page, "Camelot").click();
  assert.deepEqual(await names(page), ["d.au", "e.wav", "a piece.ogg", "b broken.mp3", "c silent.wav"]);
  assert.equal(await page.locator("[aria-sort=descending]").innerText(), "Camelot");
  await button(page, "Length").click();
  assert.deepEqual(await names(page), ["c silent.wav", "e.wav", "d.au", "a piece.ogg", "b broken.mp3"]);

  await page.getByRole("searchbox").fill("12b");
  assert.deepEqual(await names(page), ["d.au"]);
  await page.getByRole("searchbox").fill("");
  await button(page, "a piece.ogg").click();
  await button(page, "Show tracks that mix with this").click();
  assert.deepEqual(await names(page), ["e.wav", "a piece.ogg"]);
  assert.match(await exportedCsv(page), /^file,.*\nSet\/more\/e\.wav,.*\nSet\/a piece\.ogg,.*\n$/);
  await button(page, "Show all keys").click();
  assert.equal((await names(page)).length, 5);
});

pageTest("a track shows its timeline, and plays from the point clicked", {}, async (page) => {
  await addSet(page);
  await row(page, "a piece").click();
  assert.deepEqual(await page.locator(".segment b").allTextContents(), ["8A", "9A"]);
  const duration = Number(await page.locator("#timeline").getAttribute("aria-valuemax"));
  await clickTimeline(page, 0.75);
  assertNear(await playingFrom(page), 0.75 * duration, 1);
  assert.match(await page.locator("#timeline").getAttribute("aria-valuetext"), /E minor/);
  await button(page, "Pause").click();
  assert.equal(await page.locator("audio").evaluate((audio) => audio.paused), true);
});

pageTest("a long silence is a gap in the timeline", {}, async (page) => {
  await drop(page, join(folder, "gap.wav"));
  await finished(page, 1);
  await row(page, "gap").click();
  const blocks = await page
    .locator(".segment")
    .evaluateAll((all) => all.map(({ style }) => [style.left, style.width].map(parseFloat)));
  const seconds = (percent) => (percent * 154) / 100;
  const { segments } = JSON.parse(command(folder, "gap.wav", "--format=json", "--changes"));
  assert.equal(blocks.length, segments.length);
  for (const [index, [left, width]] of blocks.entries()) {
    assertNear(seconds(left), segments[index].start, 0.01);
    assertNear(seconds(left + width), segments[index].end, 0.01);
  }
  await clickTimeline(page, 0.5);
  assert.match(await page.locator("#timeline").getAttribute("aria-valuetext"), /no key/);
});

pageTest("a format that the browser cannot play is decoded for it", {}, async (page) => {
  await addSet(page);
  await row(page, "d.au").click();
  await clickTimeline(page, 0.5);
  assertNear(await playingFrom(page), 10, 0.5);
  await page.getByText("It plays in mono").waitFor();
});

pageTest("the keyboard alone chooses, seeks and plays", {}, async (page) => {
  await addSet(page);
  await button(page, "Length").focus();
  const press = async (...keys) => {
    for (const key of keys) {
      await page.keyboard.press(key);
    }
  };
  await press("Tab", "End");
  assert.equal(await page.locator("#detail-name").textContent(), "e.wav");
  assert.match(await page.locator("#detail-note").textContent(), /truncated/);
  await press("Home", "ArrowDown");
  assert.match(await page.locator("#detail-key").textContent(), /not audio/);
  await press("ArrowUp", "Tab", "Tab", "Tab", "PageUp", "ArrowRight", "Space");
  assertNear(await playingFrom(page), 35, 0.5);
  await press("Escape");
  assert.equal(await page.locator(":focus").textContent(), "a piece.ogg");
  assert.equal(await page.locator("audio").evaluate((audio) => audio.paused), true);
});

for (const [name, options] of [
  ["a light desktop", {}],
  ["a dark phone", { ...PHONE, colorScheme: "dark" }],
]) {
  pageTest(`it fits and is accessible on ${name}`, options, async (page) => {
    await assertAccessible(page);
    await page.locator("#folder-input").setInputFiles(SET);
    await finished(page, 5);
    await row(page, "a piece").click();
    await assertAccessible(page);
    assert.equal(await page.evaluate("document.documentElement.scrollWidth"), page.viewportSize().width);
  });
}

pageTest("the microphone's key is followed until it is stopped", { permissions: ["microphone"] }, async (page) => {
  await page.evaluate(() => {
    const getUserMedia = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
    navigator.mediaDevices.getUserMedia = async (constraints) => {
      window.stream = await getUserMedia(constraints);
      return window.stream;
    };
  });
  await button(page, "Listen with the microphone").click();
  await page.locator("#live-key", { hasText: "10B D major" }).waitFor();
  await assertAccessible(page);
  await button(page, "Stop listening").click();
  assert.equal(await page.evaluate("stream.getTracks()[0].readyState"), "ended");
});

pageTest("a blocked microphone is explained", { permissions: [] }, async (page) => {
  await button(page, "Listen with the microphone").click();
  await page.getByText("The microphone is blocked.").waitFor();
});

pageTest("520 files finish, in a table that stays bounded and can be stopped", {}, async (page) => {
  const many = folderWith({ "Many/0.wav": wav(cadence("A major", 4)) });
  for (let index = 1; index < 520; index++) {
    linkSync(join(many, "Many/0.wav"), join(many, `Many/${index}.wav`));
  }
  await drop(page, join(many, "Many"));
  await button(page, "Stop").click();
  await page.locator("#clear", { hasText: "Clear" }).waitFor({ state: "attached" });
  assert.equal(await page.locator(".status.waiting, .status.running, .status.failed").count(), 0);

  await drop(page, join(many, "Many"));
  await finished(page, 520);
  assert.equal(await page.locator("#rows .chip", { hasText: "11B" }).count(), 500);
  await button(page, "Show more tracks").click();
  assert.equal(await page.locator("#rows .chip", { hasText: "11B" }).count(), 520);
  // Workers end with their work, and their memory goes with them.
  await Promise.all(page.workers().map((worker) => once(worker, "close")));

  page.once("dialog", (dialog) => dialog.accept());
  await button(page, "Clear").click();
  await page.getByText("Find the key of your music").waitFor();
});

test("the page also works from a server, and cannot call even that", async (context) => {
  const origin = await serve(context);
  const page = await open(browser, {}, `${origin}/examples/web/dist/index.html`);
  context.after(() => page.close());
  await addSet(page);
  assert.deepEqual(page.problems, []);
  await assert.rejects(page.evaluate("fetch('/')"), /Failed to fetch/);
});

test("the package works in a page without a bundler", async (context) => {
  const page = await browser.newPage();
  context.after(() => page.close());
  await page.goto(`${await serve(context)}/empty.html`);
  const keys = await page.evaluate(async () => {
    const { Detector, init } = await import("/crates/tonica-wasm/dist/index.js");
    await init();
    const detector = new Detector();
    const file = await (await fetch("/examples/piece.ogg")).blob();
    const buffer = await new OfflineAudioContext(1, 1, 44_100).decodeAudioData(await file.arrayBuffer());
    return [(await detector.detectBlob(file)).key, detector.detectAudioBuffer(buffer).key];
  });
  assert.deepEqual(keys, ["A minor", "A minor"]);
});
