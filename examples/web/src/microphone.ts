// Samples from the microphone.

import { errorText } from "./format.js";

/** The bundle of `worklet.ts`, which the build puts here. */
declare const WORKLET_SCRIPT: string;

export interface Microphone {
  readonly sampleRate: number;
  onSamples?: (mono: Float32Array) => void;
  /** The device was unplugged, or the permission was taken back. */
  onLost?: () => void;
  close(): void;
}

const PROBLEMS: Record<string, string> = {
  NotAllowedError: "The microphone is blocked. Allow it for this page in the browser's settings, and try again.",
  NotFoundError: "No microphone was found.",
  NotReadableError: "The microphone could not be started. Another program may be using it.",
};

/** Why `openMicrophone` failed, and what to do about it. */
export function microphoneProblem(error: unknown): string {
  if (!isSecureContext) {
    return "Browsers give the microphone only to a page on https, on localhost or on your own disk.";
  }
  return PROBLEMS[(error as Error).name] ?? `The microphone could not be started: ${errorText(error)}`;
}

export async function openMicrophone(): Promise<Microphone> {
  // Made before anything is awaited, since Safari starts audio only during a click.
  const context = new AudioContext();
  let stream: MediaStream | undefined;
  const close = (): void => {
    for (const track of stream?.getTracks() ?? []) {
      track.stop();
    }
    void context.close();
  };
  try {
    // The clean-up that browsers do for calls takes held notes for noise.
    const audio = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };
    stream = await navigator.mediaDevices.getUserMedia({ audio });
    // Chromium refuses a `blob:` address here in a page from a disk.
    await context.audioWorklet.addModule(`data:text/javascript,${encodeURIComponent(WORKLET_SCRIPT)}`);
    const capture = new AudioWorkletNode(context, "capture", { channelCount: 1, channelCountMode: "explicit" });
    // The node gives out silence. Some browsers run only what leads to the speakers.
    context.createMediaStreamSource(stream).connect(capture).connect(context.destination);

    const microphone: Microphone = { sampleRate: context.sampleRate, close };
    capture.port.onmessage = ({ data }: MessageEvent<Float32Array>) => microphone.onSamples?.(data);
    stream.getAudioTracks()[0]?.addEventListener("ended", () => microphone.onLost?.());
    return microphone;
  } catch (error) {
    close();
    throw error;
  }
}
