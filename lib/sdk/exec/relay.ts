import { fstatSync } from "node:fs";
import { Captured } from "./captured.ts";

export interface Relay {
  captured: Captured;
  onOutput(chunk: Buffer, stream: "stdout" | "stderr"): void;
  /** Both streams lead to one place, as after `2>&1`. Two pipes would lose their order. */
  mergesOutput: boolean;
}

/** Passes a command's output on to this process's own streams, and keeps a copy for its result. */
export function relayOutput(): Relay {
  const captured = new Captured();
  const [out, error] = [fstatSync(1), fstatSync(2)];
  // The command cannot notice that a reader such as `head` has left. Whatever runs it passes this signal on.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => process.emit("SIGTERM", "SIGTERM"));
  return {
    captured,
    onOutput(chunk: Buffer, stream: "stdout" | "stderr"): void {
      captured.add(chunk, stream);
      process[stream].write(chunk);
    },
    mergesOutput: out.ino !== 0 && out.dev === error.dev && out.ino === error.ino,
  };
}
