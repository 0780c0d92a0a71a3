import { useLayoutEffect, useState } from "preact/hooks";

export interface Task<T> {
  /** The last value. It is kept until the next one arrives, so that nothing flickers. */
  value?: T;
  error?: string;
  pending: boolean;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Runs asynchronous work whenever its inputs change, and ignores the answer to older inputs. */
export function useTask<T>(run: (signal: AbortSignal) => Promise<T>, inputs: unknown[]): Task<T> {
  const [settled, setSettled] = useState<{ inputs?: unknown[]; value?: T; error?: string }>({});
  useLayoutEffect(() => {
    const stop = new AbortController();
    run(stop.signal).then(
      (value) => stop.signal.aborted || setSettled({ inputs, value }),
      (error: unknown) => stop.signal.aborted || setSettled({ inputs, error: messageOf(error) }),
    );
    return () => stop.abort();
  }, inputs);
  return { ...settled, pending: inputs.some((input, index) => input !== settled.inputs?.[index]) };
}
