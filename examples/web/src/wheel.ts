// The Camelot wheel: minor keys inside, major keys outside. It only repeats what the text beside it says.

import { camelotNumber, keyNamed, paint } from "./keys.js";

const RINGS = [
  { letter: "A", inner: 38, outer: 68 },
  { letter: "B", inner: 68, outer: 99 },
];

function svgElement(tag: string, attributes: Record<string, string | number>): SVGElement {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) {
    made.setAttribute(name, String(value));
  }
  return made;
}

/** The point at so many hours on a clock face. */
function point(hours: number, radius: number): [number, number] {
  const angle = (hours * Math.PI) / 6;
  return [radius * Math.sin(angle), -radius * Math.cos(angle)];
}

function sector(hours: number, inner: number, outer: number): string {
  const [from, to] = [hours - 0.5, hours + 0.5];
  const outerArc = `M${point(from, outer)} A${outer},${outer} 0 0 1 ${point(to, outer)}`;
  const innerArc = `L${point(to, inner)} A${inner},${inner} 0 0 0 ${point(from, inner)}`;
  return `${outerArc} ${innerArc} Z`;
}

/** Draws the wheel with a key and its neighbours lit. Without a key, all are lit. */
export function drawWheel(container: HTMLElement, keyName?: string): void {
  const chosen = keyName === undefined ? undefined : keyNamed(keyName);
  const wheel = svgElement("svg", { viewBox: "-100 -100 200 200", "aria-hidden": "true" });
  for (const { letter, inner, outer } of RINGS) {
    for (let number = 1; number <= 12; number++) {
      const key = keyNamed(`${number}${letter}`);
      const hours = camelotNumber(key);
      const [x, y] = point(hours, (inner + outer) / 2);
      const label = svgElement("text", { x, y });
      label.textContent = key.camelot;
      const cell = paint(svgElement("g", {}), key);
      cell.classList.toggle("dim", chosen !== undefined && !chosen.compatible.includes(key.name));
      cell.append(svgElement("path", { d: sector(hours, inner, outer) }), label);
      wheel.append(cell);
    }
  }
  if (chosen) {
    const ring = RINGS.find(({ letter }) => chosen.camelot.endsWith(letter)) as (typeof RINGS)[number];
    const outline = svgElement("path", { class: "outline", d: sector(camelotNumber(chosen), ring.inner, ring.outer) });
    const hub = svgElement("text", { class: "hub" });
    hub.textContent = chosen.short;
    wheel.append(outline, hub);
  }
  container.replaceChildren(wheel);
}
