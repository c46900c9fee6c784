// The panel of the chosen track.

import type { KeyEstimate, Segment } from "tonica";
import { byId, element, setText } from "./dom.js";
import { capitalised, clock, percent, tuning } from "./format.js";
import { chip, keyNamed } from "./keys.js";
import { Player } from "./player.js";
import { Timeline } from "./timeline.js";
import { estimateOf, fileName, keyEstimateOf, type Status, statusText, type Track } from "./track.js";
import { drawWheel } from "./wheel.js";

export class Detail {
  readonly player: Player;
  readonly #timeline: Timeline;
  #track: Track | undefined;
  #drawn: Status | undefined;

  constructor(wasm: ArrayBuffer) {
    this.player = new Player(wasm, () => this.#drawPlayback());
    this.#timeline = new Timeline(this.player);
    byId("play").addEventListener("click", () => this.player.toggle());

    // Beside the table there is room for everything. Over it, the panel starts small.
    const isWide = matchMedia("(min-width: 60rem)");
    const fit = (): void => {
      byId<HTMLDetailsElement>("detail-more").open = isWide.matches;
    };
    isWide.addEventListener("change", fit);
    fit();
  }

  draw(track: Track | undefined): void {
    if (track === this.#track && track?.status === this.#drawn) {
      return;
    }
    this.#track = track;
    this.#drawn = track?.status;
    const estimate = track && estimateOf(track);
    this.player.load(estimate && track.file);

    byId("detail").classList.toggle("open", track !== undefined);
    byId("detail-empty").hidden = track !== undefined;
    byId("detail-content").hidden = track === undefined;
    if (!track) {
      return;
    }
    const keyEstimate = keyEstimateOf(track);
    setText(byId("detail-name"), fileName(track));
    byId("play").hidden = estimate === undefined;
    byId("playback").hidden = estimate === undefined;
    byId("detail-more").hidden = keyEstimate === undefined;
    if (estimate) {
      this.#timeline.show(estimate);
    }
    if (keyEstimate) {
      this.#drawKey(keyEstimate);
    } else {
      byId("detail-key").replaceChildren(statusText(track));
    }
    this.#drawPlayback();
  }

  #drawKey(estimate: KeyEstimate): void {
    const confidence = element("span", "muted", `${percent(estimate.confidence)} sure`);
    byId("detail-key").replaceChildren(chip(estimate.key), " ", element("b", "", estimate.key), " ", confidence);
    byId("segments").replaceChildren(...estimate.segments.map((segment) => this.#segmentItem(segment)));
    byId("compatible").replaceChildren(...keyNamed(estimate.key).compatible.flatMap((name) => [chip(name), " "]));
    byId("runner-up").replaceChildren(chip(estimate.runner_up), " ", estimate.runner_up);
    setText(byId("key-share"), `${percent(estimate.key_share)} of the music`);
    setText(byId("tuning"), tuning(estimate.tuning_cents));
    drawWheel(byId("detail-wheel"), estimate.key);
  }

  #segmentItem({ start, end, key }: Segment): HTMLElement {
    const times = element("span", "muted", `${clock(start)} to ${clock(end)}`);
    const button = element("button", "", element("span", "unseen", "Play "), chip(key), ` ${key} `, times);
    button.type = "button";
    button.addEventListener("click", () => {
      this.player.seek(start);
      this.player.play();
    });
    return element("li", "", button);
  }

  #drawPlayback(): void {
    const { isPlaying, note } = this.player;
    byId("play").setAttribute("aria-label", isPlaying ? "Pause" : "Play");
    byId("play").classList.toggle("playing", isPlaying);
    this.#timeline.drawPosition();
    const warnings = (this.#track && estimateOf(this.#track)?.warnings) ?? [];
    const sentences = warnings.map((warning) => `${capitalised(warning)}.`);
    setText(byId("detail-note"), [...sentences, note].join(" ").trim());
  }
}
