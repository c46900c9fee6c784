// Plays one file. What the browser cannot play, such as AIFF in Chromium, tonica decodes first.

import { errorText } from "./format.js";
import { JobRunner } from "./job-runner.js";

export class Player {
  /** What the listener should know of the playback, or an empty text. */
  note = "";
  readonly #audio = document.createElement("audio");
  readonly #decoder: JobRunner;
  readonly #onChange: () => void;
  #file: File | undefined;
  #source: "file" | "being decoded" | "decoded" | "unplayable" = "file";
  #wantsToPlay = false;
  /** The place that was asked for, until the audio has loaded far enough to go there. */
  #pendingSeconds: number | undefined = 0;

  constructor(wasm: ArrayBuffer, onChange: () => void) {
    this.#decoder = new JobRunner(wasm);
    this.#onChange = onChange;
    const audio = this.#audio;
    audio.preload = "none";
    document.body.append(audio);
    audio.addEventListener("timeupdate", onChange);
    audio.addEventListener("error", () => void this.#decodeInstead());
    audio.addEventListener("loadedmetadata", () => {
      audio.currentTime = this.#pendingSeconds ?? 0;
      this.#pendingSeconds = undefined;
    });
    // Media keys and the end of the file also start and stop the audio.
    for (const name of ["play", "pause"]) {
      audio.addEventListener(name, () => {
        if (!audio.error) {
          this.#wantsToPlay = !audio.paused;
          onChange();
        }
      });
    }
  }

  get isPlaying(): boolean {
    return this.#wantsToPlay;
  }

  get seconds(): number {
    return this.#pendingSeconds ?? this.#audio.currentTime;
  }

  /** Stops, and takes another file or none. */
  load(file: File | undefined): void {
    this.#decoder.stop();
    this.#file = file;
    this.#source = "file";
    this.#wantsToPlay = false;
    this.#pendingSeconds = 0;
    this.note = "";
    this.#setAudio(file);
  }

  seek(seconds: number): void {
    if (this.#pendingSeconds === undefined) {
      this.#audio.currentTime = seconds;
    } else {
      this.#pendingSeconds = seconds;
    }
    this.#onChange();
  }

  play(): void {
    if (!this.#file || this.#source === "unplayable") {
      return;
    }
    this.#wantsToPlay = true;
    this.#audio.play().catch((error: DOMException) => {
      // A file that cannot be played also gives the element an error, which is handled there.
      if (error.name === "NotAllowedError") {
        this.pause();
      }
    });
    this.#onChange();
  }

  pause(): void {
    this.#wantsToPlay = false;
    this.#audio.pause();
    this.#onChange();
  }

  toggle(): void {
    if (this.#wantsToPlay) {
      this.pause();
    } else {
      this.play();
    }
  }

  #setAudio(content: Blob | undefined): void {
    URL.revokeObjectURL(this.#audio.src);
    if (content) {
      this.#audio.src = URL.createObjectURL(content);
    } else {
      this.#audio.removeAttribute("src");
      this.#audio.load();
    }
  }

  async #decodeInstead(): Promise<void> {
    const file = this.#file;
    if (!file || this.#source !== "file") {
      return this.#giveUp("the browser refused it");
    }
    this.#source = "being decoded";
    this.#pendingSeconds = this.seconds;
    this.note = "Preparing to play…";
    this.#onChange();
    try {
      const wav = await this.#decoder.run("wav", file);
      this.#decoder.stop();
      this.#source = "decoded";
      this.note = "It plays in mono, because this browser cannot play the file itself.";
      this.#setAudio(wav);
      if (this.#wantsToPlay) {
        this.play();
      }
      this.#onChange();
    } catch (error) {
      // Choosing another track also ends the job.
      if (this.#source === "being decoded") {
        this.#decoder.stop();
        this.#giveUp(errorText(error));
      }
    }
  }

  #giveUp(cause: string): void {
    this.#source = "unplayable";
    this.note = `This track cannot be played: ${cause}.`;
    this.pause();
  }
}
