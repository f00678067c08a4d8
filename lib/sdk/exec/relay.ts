import { Captured } from "./captured.ts";

export interface Relay {
  captured: Captured;
  onOutput(chunk: Buffer, stream: "stdout" | "stderr"): void;
}

/** Passes a command's output on to this process's own streams, and keeps a copy for its result. */
export function relayOutput(): Relay {
  const captured = new Captured();
  // The command cannot notice that a reader such as `head` has left. Whatever runs it passes this signal on.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => process.emit("SIGTERM", "SIGTERM"));
  return {
    captured,
    onOutput(chunk: Buffer, stream: "stdout" | "stderr"): void {
      captured.add(chunk, stream);
      process[stream].write(chunk);
    },
  };
}
