// One track in the table.

import type { KeyEstimate } from "tonica";
import { element } from "./dom.js";
import { clock, percent } from "./format.js";
import { chip } from "./keys.js";
import { estimateOf, fileName, folderName, keyEstimateOf, type Status, statusText, type Track } from "./track.js";

function keyCells(estimate: KeyEstimate): HTMLElement[] {
  const key = element("td", "key", estimate.key);
  const keyCount = new Set(estimate.segments.map((segment) => segment.key)).size;
  if (keyCount > 1) {
    key.append(element("small", "", `${keyCount} keys`));
  }
  const bar = element("span", "bar");
  bar.style.setProperty("--share", String(estimate.confidence));
  const confidence = element("td", "confidence", bar, element("span", "number", percent(estimate.confidence)));
  return [key, element("td", "camelot", chip(estimate.key)), confidence];
}

function statusCell(track: Track): HTMLElement {
  const cell = element("td", `status ${track.status.stage}`, statusText(track));
  cell.colSpan = 3;
  return cell;
}

export class Row {
  readonly track: Track;
  readonly button: HTMLButtonElement;
  readonly element: HTMLTableRowElement;
  readonly #heading: HTMLElement;
  #drawn: Status | undefined;

  constructor(track: Track) {
    this.track = track;
    this.button = element("button", "", element("bdi", "", fileName(track)));
    this.button.type = "button";
    this.button.title = track.path;
    this.#heading = element("th", "file", this.button);
    this.#heading.setAttribute("scope", "row");
    if (folderName(track)) {
      this.#heading.append(element("small", "", element("bdi", "", folderName(track))));
    }
    this.element = element("tr", "", this.#heading);
  }

  /** Brings the cells up to date. The button stays, since it may have the focus. */
  draw(): void {
    const { track } = this;
    if (this.#drawn === track.status) {
      return;
    }
    this.#drawn = track.status;
    while (this.#heading.nextSibling) {
      this.#heading.nextSibling.remove();
    }
    const estimate = estimateOf(track);
    const keyEstimate = keyEstimateOf(track);
    this.element.append(
      ...(keyEstimate ? keyCells(keyEstimate) : [statusCell(track)]),
      element("td", "length", estimate ? clock(estimate.duration) : ""),
    );
    if (estimate?.warnings) {
      this.#heading.append(element("small", "warning", "Read with a warning"));
    }
  }
}
