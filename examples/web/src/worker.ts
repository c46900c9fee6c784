// Runs one job at a time, away from the page's thread.

import { Detector, init, type Progress, toWav } from "tonica";
import { errorText } from "./format.js";
import type { Reply, Request } from "./messages.js";

const PROGRESS_INTERVAL_MS = 250;

let detector: Detector | undefined;

function reply(message: Reply): void {
  postMessage(message);
}

function progressReporter(): (progress: Progress) => void {
  let reportedAt = performance.now();
  return ({ seconds, totalSeconds }) => {
    const now = performance.now();
    if (totalSeconds && now - reportedAt > PROGRESS_INTERVAL_MS) {
      reportedAt = now;
      reply({ done: Math.min(1, seconds / totalSeconds) });
    }
  };
}

addEventListener("message", async ({ data: { job, file, wasm } }: MessageEvent<Request>) => {
  try {
    await init(wasm);
    if (job === "wav") {
      reply({ result: await toWav(file) });
    } else {
      detector ??= new Detector();
      reply({ result: await detector.detectBlob(file, { onProgress: progressReporter() }) });
    }
  } catch (error) {
    reply({ error: errorText(error) });
  }
});
