// Instances of the WebAssembly.

import { TonicaError } from "./error.js";
import { newBindings, type wasm_bindgen } from "./generated/bindings.js";
import type { WasmSource } from "./types.js";

export type Bindings = typeof wasm_bindgen;

let compiled: WebAssembly.Module | undefined;

async function compile(source: WasmSource): Promise<WebAssembly.Module> {
  if (source instanceof WebAssembly.Module) {
    return source;
  }
  if (typeof source === "string" || source instanceof URL) {
    return compile(await fetch(source));
  }
  if (source instanceof Response) {
    if (!source.ok) {
      throw new TonicaError(`cannot load ${source.url}: the server answered ${source.status}`);
    }
    // Not `compileStreaming`, which refuses servers that do not know the media type.
    return WebAssembly.compile(await source.arrayBuffer());
  }
  return WebAssembly.compile(source);
}

/** Compiles the WebAssembly, unless that has been done. */
export async function load(source: () => WasmSource | Promise<WasmSource>): Promise<void> {
  compiled ??= await compile(await source());
}

function instantiate(): Bindings {
  if (!compiled) {
    throw new TonicaError("call `await init()` before anything else");
  }
  const bindings = newBindings();
  bindings.initSync({ module: compiled });
  return bindings;
}

/** Runs a call into Rust, and gives its errors their type. */
export function callRust<Result>(call: () => Result): Result {
  try {
    return call();
  } catch (error) {
    if (error instanceof WebAssembly.RuntimeError) {
      throw new TonicaError("the input is probably damaged, or is too large for the memory", { cause: error });
    }
    // Rust throws plain `Error`s. Any subclass came from JavaScript, and stays as it is.
    if (error instanceof Error && error.constructor === Error) {
      throw new TonicaError(error.message);
    }
    throw error;
  }
}

/**
 * Something that lives in an instance of its own, so that the garbage collector frees all of it.
 *
 * Rust cannot unwind in WebAssembly. A panic in a decoding library stops the instance in the middle of its
 * work, so the next call gets a new one.
 */
export class Engine<State> {
  readonly #setUp: (bindings: Bindings) => State;
  #state: State | undefined;

  constructor(setUp: (bindings: Bindings) => State) {
    this.#setUp = setUp;
  }

  run<Result>(work: (state: State) => Result): Result {
    return callRust(() => {
      this.#state ??= this.#setUp(instantiate());
      try {
        return work(this.#state);
      } catch (error) {
        if (error instanceof WebAssembly.RuntimeError) {
          this.#state = undefined;
        }
        throw error;
      }
    });
  }
}

/** An engine for the functions that keep no state. */
export function newPlainEngine(): Engine<Bindings> {
  return new Engine((bindings) => bindings);
}
