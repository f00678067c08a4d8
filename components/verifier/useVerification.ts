"use client";
import { useEffect, useRef, useState } from "react";
import { messageOf } from "../../lib/core/records/errors.ts";
import type { Trust, Verification } from "../../lib/core/verify/result.ts";
import { type Progress, verifyFile } from "./verify-file.ts";

interface Run {
  progress?: Progress;
  result?: Verification;
  /** Why it could not start or go on. */
  refusal?: string;
}

/** `clear` stops a run and forgets its result. Call it when an input changes, so no result outlives what it was of. */
export function useVerification(): Run & { start: (file: Blob, trust: Trust) => void; clear: () => void } {
  const [run, setRun] = useState<Run>({});
  const running = useRef<AbortController>(undefined);
  useEffect(() => (): void => running.current?.abort(), []);

  function clear(): void {
    running.current?.abort();
    setRun({});
  }

  function start(file: Blob, trust: Trust): void {
    clear();
    const { signal } = (running.current = new AbortController());
    const show = (next: Run): void => (signal.aborted ? undefined : setRun(next));
    show({ progress: { share: 0, records: 0 } });
    verifyFile(file, trust, { signal, onProgress: (progress) => show({ progress }) }).then(
      (result) => show({ result }),
      (error: unknown) => show({ refusal: messageOf(error) }),
    );
  }

  return { ...run, start, clear };
}
