// Runs on the audio thread, and hands the microphone's samples to the page in batches.

declare class AudioWorkletProcessor {
  readonly port: MessagePort;
}
declare function registerProcessor(name: string, processor: typeof AudioWorkletProcessor): void;

const BATCH_SAMPLES = 4096;

class Capture extends AudioWorkletProcessor {
  readonly #batch = new Float32Array(BATCH_SAMPLES);
  #filled = 0;

  process(inputs: Float32Array[][]): boolean {
    for (const sample of inputs[0]?.[0] ?? []) {
      this.#batch[this.#filled++] = sample;
      if (this.#filled === BATCH_SAMPLES) {
        this.port.postMessage(this.#batch);
        this.#filled = 0;
      }
    }
    return true;
  }
}

registerProcessor("capture", Capture);
