// Numbers and causes as people read them.

/** As players show time: `3:07`, or `1:03:07`. */
export function clock(seconds: number): string {
  const whole = Math.round(seconds);
  const hours = Math.floor(whole / 3600);
  const minutes = Math.floor(whole / 60) % 60;
  const twoDigits = (value: number): string => String(value).padStart(2, "0");
  const start = hours > 0 ? `${hours}:${twoDigits(minutes)}` : minutes;
  return `${start}:${twoDigits(whole % 60)}`;
}

export function percent(share: number): string {
  return `${Math.round(100 * share)}%`;
}

export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString("en")} ${noun}${amount === 1 ? "" : "s"}`;
}

export function tuning(cents: number): string {
  const whole = Math.round(Math.abs(cents));
  return whole === 0 ? "A = 440 Hz" : `${count(whole, "cent")} ${cents > 0 ? "sharp" : "flat"}`;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function errorText(error: unknown): string {
  if (error instanceof DOMException && ["NotFoundError", "NotReadableError"].includes(error.name)) {
    return "it cannot be read; it may have been moved or changed since it was added";
  }
  return error instanceof Error ? error.message : String(error);
}
