// How keys look. Each number of the Camelot wheel has a hue, so neighbours have like colours.

import { describeKey, type KeyDescription } from "tonica";
import { element } from "./dom.js";

const described = new Map<string, KeyDescription>();

/** `describeKey`, remembered, since sorting asks for the same few keys many times. */
export function keyNamed(name: string): KeyDescription {
  const key = described.get(name) ?? describeKey(name);
  described.set(name, key);
  return key;
}

/** From 1 to 12. */
export function camelotNumber(key: KeyDescription): number {
  return Number.parseInt(key.camelot, 10);
}

export function paint<Painted extends HTMLElement | SVGElement>(target: Painted, key: KeyDescription): Painted {
  target.classList.add("keyed", key.mode);
  target.style.setProperty("--hue", String(205 - 30 * camelotNumber(key)));
  return target;
}

/** The Camelot code on the key's colour. */
export function chip(name: string): HTMLElement {
  const key = keyNamed(name);
  const made = paint(element("span", "chip", key.camelot), key);
  made.title = key.name;
  return made;
}
