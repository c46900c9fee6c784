// The package as Node imports it. Node's `fetch` cannot read files.

import { readFile } from "node:fs/promises";
import { load } from "./engine.js";
import type { WasmSource } from "./types.js";

export * from "./index.js";

export function init(source: WasmSource = new URL("./tonica.wasm", import.meta.url)): Promise<void> {
  const isFile = source instanceof URL && source.protocol === "file:";
  return load(() => (isFile ? readFile(source) : source));
}
