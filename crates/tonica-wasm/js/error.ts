/** Audio, a model or a key name that cannot be used. The message names the cause. */
export class TonicaError extends Error {
  override name = "TonicaError";
}
