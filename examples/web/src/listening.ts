// The button and the panel that follow the key of what the microphone hears.

import { Detector, type Live, type Segment } from "tonica";
import { byId, element, setText, showNotice } from "./dom.js";
import { clock, percent } from "./format.js";
import { chip } from "./keys.js";
import { type Microphone, microphoneProblem, openMicrophone } from "./microphone.js";
import { drawWheel } from "./wheel.js";

const HISTORY_LENGTH = 6;
/** The level meter is empty at this many decibels below full scale. */
const METER_RANGE_DB = 60;

function meterShare(samples: Float32Array): number {
  const peak = samples.reduce((highest, sample) => Math.max(highest, Math.abs(sample)), 0);
  return Math.max(0, Math.min(1, 1 + (20 * Math.log10(peak)) / METER_RANGE_DB));
}

export class Listening {
  #microphone: Microphone | undefined;
  #isOpening = false;
  /** The segment that the panel shows. */
  #shown: Segment | null = null;

  constructor() {
    byId("listen").addEventListener("click", () => (this.#microphone ? this.#stop() : void this.#start()));
  }

  async #start(): Promise<void> {
    if (this.#isOpening) {
      return;
    }
    this.#isOpening = true;
    showNotice("");
    try {
      const microphone = await openMicrophone();
      this.#microphone = microphone;
      const live = new Detector().live({ sampleRate: microphone.sampleRate });
      microphone.onSamples = (samples) => this.#hear(live, samples);
      microphone.onLost = () => {
        this.#stop();
        showNotice("The microphone was disconnected.");
      };
      this.#shown = null;
      byId("live-history").replaceChildren();
      setText(byId("live-key"), "No key yet");
      setText(byId("live-hint"), "Play some music nearby. The first key takes about ten seconds.");
      drawWheel(byId("live-wheel"));
      this.#drawState();
    } catch (error) {
      this.#stop();
      showNotice(microphoneProblem(error));
    } finally {
      this.#isOpening = false;
    }
  }

  #stop(): void {
    if (this.#microphone) {
      this.#microphone.onSamples = undefined;
      this.#microphone.close();
      this.#microphone = undefined;
    }
    this.#drawState();
  }

  #drawState(): void {
    const isListening = this.#microphone !== undefined;
    // The last key stays to be read after the microphone is off.
    byId("live").hidden = !isListening && this.#shown === null;
    byId("live").classList.toggle("listening", isListening);
    document.body.classList.toggle("has-live", !byId("live").hidden);
    byId("live-level").hidden = !isListening;
    setText(byId("live-title"), isListening ? "Listening" : "Last heard");
    setText(byId("listen-label"), isListening ? "Stop listening" : "Listen with the microphone");
  }

  /** A batch is so little work that it needs no worker. */
  #hear(live: Live, samples: Float32Array): void {
    live.push(samples);
    // They would otherwise pile up. The history has what was shown, which is known much sooner.
    live.takeFinished();
    byId("live-level").style.setProperty("--share", String(meterShare(samples)));
    const current = live.current();
    if (!current) {
      return;
    }
    if (current.key !== this.#shown?.key) {
      this.#remember(this.#shown);
      byId("live-key").replaceChildren(chip(current.key), " ", current.key);
      drawWheel(byId("live-wheel"), current.key);
    }
    this.#shown = current;
    setText(byId("live-hint"), `${percent(current.confidence)} sure, heard for ${clock(current.end - current.start)}`);
  }

  #remember(segment: Segment | null): void {
    if (segment) {
      const history = byId("live-history");
      history.prepend(element("li", "", chip(segment.key), " ", segment.key));
      history.children[HISTORY_LENGTH]?.remove();
    }
  }
}
