import { load } from "./engine.js";
import type { WasmSource } from "./types.js";

export { Detector, type DetectorOptions, type FileOptions } from "./detector.js";
export { TonicaError } from "./error.js";
export * from "./helpers.js";
export type { Live, Stream } from "./stream.js";
export type * from "./types.js";

/**
 * Loads the WebAssembly. Wait for it before anything else, in each worker too. Later calls do nothing.
 *
 * @param source Where `tonica.wasm` is, if it does not lie beside this module.
 */
export function init(source?: WasmSource): Promise<void> {
  return load(() => source ?? new URL("./tonica.wasm", import.meta.url));
}
