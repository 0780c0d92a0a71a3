/**
 * Why a call was not answered.
 *
 * - `bad_request`: a malformed request, or a question about something that is not in the plan.
 * - `limit`: the call used up a limit, such as memory, and there is no result to say so.
 * - `timeout`: the worker took too long, and was stopped.
 * - `internal`: the engine or its worker failed.
 * - `load`: the module could not be fetched or compiled.
 * - `closed`: the engine was closed.
 */
export type ErrorCode = "bad_request" | "limit" | "timeout" | "internal" | "load" | "closed";

/**
 * A call that was not answered. A mistake in a configuration is never one of these: it is a
 * diagnostic in the result. An engine stays usable after every code but `load` and `closed`.
 */
export class EngineError extends Error {
  override readonly name = "EngineError";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: { cause?: unknown }) {
    super(message, options);
    this.code = code;
  }
}

/** Gives `error` as an EngineError, under `code` unless it is one already. */
export function asEngineError(error: unknown, code: ErrorCode, context: string): EngineError {
  if (error instanceof EngineError) return error;
  const reason = error instanceof Error ? error.message : String(error);
  return new EngineError(code, `${context}: ${reason}`, { cause: error });
}
