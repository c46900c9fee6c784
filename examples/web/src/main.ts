// Starts the page.

import { init } from "tonica";
import { byId, showNotice } from "./dom.js";
import { errorText } from "./format.js";
import { watchIntake } from "./intake.js";
import { Listening } from "./listening.js";
import { drawWheel } from "./wheel.js";
import { Workspace } from "./workspace.js";

/** The build stores the WebAssembly in the page, gzipped and in base64. */
function unpackWasm(): Promise<ArrayBuffer> {
  const text = atob(byId("wasm").textContent);
  const packed = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) {
    packed[index] = text.charCodeAt(index);
  }
  const compressed = new Response(packed).body as ReadableStream;
  return new Response(compressed.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

async function start(): Promise<void> {
  const wasm = await unpackWasm();
  await init(wasm);
  const workspace = new Workspace(wasm);
  watchIntake((tracks) => void workspace.add(tracks));
  new Listening();
  drawWheel(byId("welcome-wheel"));
  for (const id of ["choose-files", "choose-folder", "listen"]) {
    byId<HTMLButtonElement>(id).disabled = false;
  }
}

start().catch((error: unknown) => {
  showNotice(`This browser cannot run the analysis. Try a current Chrome, Firefox or Safari. (${errorText(error)})`);
});
