// The table of tracks. It is one stop for the Tab key, and the arrow keys move within it.

import { byId } from "./dom.js";
import type { Column, Order } from "./order.js";
import { Row } from "./row.js";
import type { Track } from "./track.js";

/** Only so many rows are in the document at first, so that a library of any size stays quick to draw. */
const PAGE_ROWS = 500;
const KEY_MOVES: Record<string, number> = {
  ArrowUp: -1,
  ArrowDown: 1,
  PageUp: -10,
  PageDown: 10,
  Home: -Infinity,
  End: Infinity,
};

export interface TableListener {
  choose(track: Track): void;
  /** The chosen track was pressed again. */
  activate(): void;
  /** The order or the number of rows is to change. */
  redraw(): void;
}

export class Table {
  /** Until a heading is pressed, tracks stay in the order in which they were added. */
  order: Order | undefined;
  readonly #body = byId("rows");
  readonly #listener: TableListener;
  #rows: Row[] = [];
  #rowLimit = PAGE_ROWS;
  #chosen: Track | undefined;

  constructor(listener: TableListener) {
    this.#listener = listener;
    this.#body.addEventListener("click", (event) => this.#onClick(event));
    this.#body.addEventListener("keydown", (event) => this.#onKey(event));
    for (const button of Array.from(document.querySelectorAll<HTMLElement>("[data-column]"))) {
      button.addEventListener("click", () => this.#sortBy(button));
    }
    byId("show-more").addEventListener("click", () => {
      const firstNew = this.#rowLimit;
      this.#rowLimit += PAGE_ROWS;
      listener.redraw();
      this.#rows[firstNew]?.button.focus();
    });
  }

  draw(tracks: Track[], chosen: Track | undefined): void {
    this.#chosen = chosen;
    const focused = this.#rowOf(document.activeElement);
    const unused = new Map(this.#rows.map((row) => [row.track, row]));
    this.#rows = tracks.slice(0, this.#rowLimit).map((track) => {
      const row = unused.get(track) ?? new Row(track);
      unused.delete(track);
      return row;
    });
    for (const row of unused.values()) {
      row.element.remove();
    }

    const tabStop = this.#rows.find((row) => row.track === chosen) ?? this.#rows[0];
    let next = this.#body.firstChild;
    for (const row of this.#rows) {
      row.draw();
      row.button.tabIndex = row === tabStop ? 0 : -1;
      row.button.setAttribute("aria-current", String(row.track === chosen));
      row.element.classList.toggle("chosen", row.track === chosen);
      if (row.element === next) {
        next = next.nextSibling;
      } else {
        this.#body.insertBefore(row.element, next);
      }
    }
    // A row that was moved has lost the focus.
    focused?.button.focus({ preventScroll: true });
    byId("more").hidden = tracks.length <= this.#rowLimit;
    byId("no-match").hidden = tracks.length > 0;
  }

  /** Gives the focus to a track's row, if it has one. */
  focus(track: Track | undefined): void {
    this.#rows.find((row) => row.track === track)?.button.focus();
  }

  #rowOf(target: EventTarget | null): Row | undefined {
    const element = target instanceof Element ? target.closest("tr") : null;
    return this.#rows.find((row) => row.element === element);
  }

  #onClick(event: MouseEvent): void {
    const row = this.#rowOf(event.target);
    if (!row) {
      return;
    }
    row.button.focus({ preventScroll: true });
    if (row.track === this.#chosen) {
      this.#listener.activate();
    } else {
      this.#listener.choose(row.track);
    }
  }

  #onKey(event: KeyboardEvent): void {
    const move = KEY_MOVES[event.key];
    const from = this.#rowOf(event.target);
    if (move === undefined || !from) {
      return;
    }
    event.preventDefault();
    const index = Math.max(0, Math.min(this.#rows.length - 1, this.#rows.indexOf(from) + move));
    const to = this.#rows[index] as Row;
    to.button.focus();
    this.#listener.choose(to.track);
  }

  #sortBy(button: HTMLElement): void {
    const column = button.dataset.column as Column;
    const reverses = this.order?.column === column && this.order.direction === "ascending";
    this.order = { column, direction: reverses ? "descending" : "ascending" };
    document.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
    button.parentElement?.setAttribute("aria-sort", this.order.direction);
    this.#listener.redraw();
  }
}
