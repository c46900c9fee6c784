// Joins the tracks to the toolbar, the table and the panel of the chosen track.

import { toCsv } from "tonica";
import { Detail } from "./detail.js";
import { announce, byId, download, element, setText, showNotice } from "./dom.js";
import { count } from "./format.js";
import type { Tracks } from "./intake.js";
import { chip } from "./keys.js";
import { Library } from "./library.js";
import { filtered, sorted } from "./order.js";
import { Table } from "./table.js";
import { isFinished, keyEstimateOf, resultsOf, type Track } from "./track.js";

/** Results that arrive within this time are drawn together. */
const REDRAW_DELAY_MS = 150;
/** Clearing this many results would waste enough time to ask first. */
const MANY_TRACKS = 20;

export class Workspace {
  readonly #library: Library;
  readonly #table: Table;
  readonly #detail: Detail;
  readonly #search = byId<HTMLInputElement>("search");
  #chosen: Track | undefined;
  #mixesWith: string | undefined;
  #isBusy = false;
  #redrawTimer: number | undefined;
  /** It ends the listing of folders when the analysis is stopped. */
  #listing = new AbortController();

  constructor(wasm: ArrayBuffer) {
    this.#library = new Library(wasm, () => {
      this.#redrawTimer ??= window.setTimeout(() => this.#draw(), REDRAW_DELAY_MS);
    });
    this.#detail = new Detail(wasm);
    this.#table = new Table({
      choose: (track) => this.#choose(track),
      activate: () => this.#detail.player.toggle(),
      redraw: () => this.#draw(),
    });
    this.#search.addEventListener("input", () => {
      this.#draw();
      announce(count(this.#shownTracks().length, "track"));
    });
    byId("export").addEventListener("click", () => this.#export());
    byId("clear").addEventListener("click", () => this.#stopOrClear());
    byId("detail-close").addEventListener("click", () => this.#closeDetail());
    byId("detail").addEventListener("keydown", (event) => event.key === "Escape" && this.#closeDetail());
    byId("mix-filter-on").addEventListener("click", () => {
      this.#filterByKey(this.#chosen && keyEstimateOf(this.#chosen)?.key);
      byId("mix-filter-off").focus();
    });
    byId("mix-filter-off").addEventListener("click", () => {
      this.#filterByKey(undefined);
      this.#table.focus(this.#chosen);
    });
    addEventListener("beforeunload", (event) => this.#isBusy && event.preventDefault());
  }

  async add(tracks: Tracks): Promise<void> {
    const { signal } = this.#listing;
    showNotice("");
    let found = 0;
    let added = 0;
    for await (const track of tracks) {
      if (signal.aborted) {
        return;
      }
      found += 1;
      added += Number(this.#library.add(track));
    }
    if (found === 0) {
      showNotice("No audio files were found there.");
    } else if (added === 0) {
      showNotice(found === 1 ? "That track is in the table already." : "Those tracks are in the table already.");
    } else {
      announce(`Analysing ${count(added, "track")}`);
      // A filter would hide the new tracks.
      this.#search.value = "";
      this.#filterByKey(undefined);
    }
  }

  #shownTracks(): Track[] {
    const shown = filtered(this.#library.tracks, { text: this.#search.value, mixesWith: this.#mixesWith });
    return this.#table.order ? sorted(shown, this.#table.order) : shown;
  }

  #draw(): void {
    clearTimeout(this.#redrawTimer);
    this.#redrawTimer = undefined;
    const tracks = this.#library.tracks;
    const shown = this.#shownTracks();
    if (this.#chosen && !tracks.includes(this.#chosen)) {
      this.#chosen = undefined;
    }
    byId("workspace").hidden = tracks.length === 0;
    document.body.classList.toggle("has-tracks", tracks.length > 0);
    this.#drawToolbar(tracks, shown);
    this.#table.draw(shown, this.#chosen);
    this.#detail.draw(this.#chosen);
  }

  #drawToolbar(tracks: Track[], shown: Track[]): void {
    const finished = tracks.filter(isFinished).length;
    const failed = tracks.filter((track) => track.status.stage === "failed").length;
    const wasBusy = this.#isBusy;
    this.#isBusy = finished < tracks.length;

    const total = count(tracks.length, "track");
    const parts = [this.#isBusy ? `${finished.toLocaleString("en")} of ${total} done` : total];
    if (failed > 0) {
      parts.push(count(failed, "error"));
    }
    if (shown.length < tracks.length) {
      parts.push(`${shown.length.toLocaleString("en")} shown`);
    }
    setText(byId("summary"), parts.join(", "));
    if (wasBusy && !this.#isBusy) {
      announce(`Finished: ${parts.join(", ")}`);
    }

    const progress = byId<HTMLProgressElement>("progress");
    progress.hidden = !this.#isBusy;
    progress.value = finished / tracks.length || 0;
    setText(byId("clear"), this.#isBusy ? "Stop" : "Clear");
    const exported = shown.filter(isFinished).length;
    byId<HTMLButtonElement>("export").disabled = exported === 0;
    setText(byId("export"), shown.length < tracks.length ? `Export ${count(exported, "row")}` : "Export CSV");
  }

  #choose(track: Track | undefined): void {
    this.#chosen = track;
    this.#draw();
  }

  #closeDetail(): void {
    this.#table.focus(this.#chosen);
    this.#choose(undefined);
  }

  #filterByKey(key: string | undefined): void {
    this.#mixesWith = key;
    byId("mix-filter").hidden = key === undefined;
    if (key !== undefined) {
      byId("mix-filter-text").replaceChildren("Tracks that mix with ", chip(key), " ", element("b", "", key));
    }
    this.#draw();
  }

  #export(): void {
    const csv = toCsv(this.#shownTracks().flatMap(resultsOf));
    download("keys.csv", new Blob([csv], { type: "text/csv" }));
  }

  #stopOrClear(): void {
    const trackCount = this.#library.tracks.length;
    const clears = !this.#isBusy;
    if (clears && trackCount >= MANY_TRACKS && !confirm(`Remove all ${count(trackCount, "track")} from the table?`)) {
      return;
    }
    this.#listing.abort();
    this.#listing = new AbortController();
    if (clears) {
      this.#library.clear();
    } else {
      this.#library.stop();
    }
    this.#draw();
    if (this.#library.tracks.length === 0) {
      byId("choose-files").focus();
    }
  }
}
