// A track's keys over time, as a slider for the place to play from. Stretches without a key stay hatched.

import type { Estimate, Segment } from "tonica";
import { byId, element, setText } from "./dom.js";
import { clock } from "./format.js";
import { keyNamed, paint } from "./keys.js";
import type { Player } from "./player.js";

/** In seconds. */
const KEY_MOVES: Record<string, number> = {
  ArrowLeft: -5,
  ArrowDown: -5,
  ArrowRight: 5,
  ArrowUp: 5,
  PageDown: -30,
  PageUp: 30,
  Home: -Infinity,
  End: Infinity,
};

function block(segment: Segment, duration: number): HTMLElement {
  const key = keyNamed(segment.key);
  const made = paint(element("span", "segment", element("b", "", key.camelot), element("small", "", key.name)), key);
  made.title = `${key.name}, ${clock(segment.start)} to ${clock(segment.end)}`;
  made.style.left = `${(100 * segment.start) / duration}%`;
  made.style.width = `${(100 * (segment.end - segment.start)) / duration}%`;
  return made;
}

export class Timeline {
  readonly #slider = byId("timeline");
  readonly #player: Player;
  #duration = 0;
  #segments: Segment[] = [];

  constructor(player: Player) {
    this.#player = player;
    const slider = this.#slider;
    slider.addEventListener("pointerdown", (event) => slider.setPointerCapture(event.pointerId));
    slider.addEventListener("pointermove", (event) => {
      if (event.buttons === 1 && slider.hasPointerCapture(event.pointerId)) {
        this.#seekToPointer(event);
      }
    });
    slider.addEventListener("click", (event) => {
      this.#seekToPointer(event);
      player.play();
    });
    slider.addEventListener("keydown", (event) => this.#onKey(event));
  }

  show({ duration, segments }: Estimate): void {
    this.#duration = duration;
    this.#segments = segments;
    this.#slider.replaceChildren(...segments.map((segment) => block(segment, duration)));
    this.#slider.setAttribute("aria-valuemax", String(Math.round(duration)));
    setText(byId("duration"), clock(duration));
  }

  drawPosition(): void {
    const seconds = Math.min(this.#player.seconds, this.#duration);
    const sounding = this.#segments.find(({ start, end }) => start <= seconds && seconds <= end);
    this.#slider.style.setProperty("--share", String(seconds / this.#duration || 0));
    this.#slider.setAttribute("aria-valuenow", String(Math.round(seconds)));
    this.#slider.setAttribute("aria-valuetext", `${clock(seconds)}, ${sounding?.key ?? "no key"}`);
    setText(byId("position"), clock(seconds));
  }

  #seek(seconds: number): void {
    this.#player.seek(Math.max(0, Math.min(this.#duration, seconds)));
  }

  #seekToPointer(event: MouseEvent): void {
    const { left, width } = this.#slider.getBoundingClientRect();
    this.#seek(((event.clientX - left) / width) * this.#duration);
  }

  #onKey(event: KeyboardEvent): void {
    const move = KEY_MOVES[event.key];
    if (move !== undefined) {
      event.preventDefault();
      this.#seek(this.#player.seconds + move);
    } else if (event.key === " " || event.key === "Enter") {
      event.preventDefault();
      this.#player.toggle();
    }
  }
}
