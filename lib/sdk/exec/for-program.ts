import type { ExecOptions, ExecResult } from "../grant.ts";
import type { StepSender } from "../step-sender.ts";
import { Captured } from "./captured.ts";
import { execute } from "./execute.ts";

/** `Grant.exec`. It is loaded on first use, so that the rest of the SDK runs where there is no file system. */
export async function execForProgram(sender: StepSender, argv: string[], options: ExecOptions): Promise<ExecResult> {
  const captured = new Captured();
  const notices: string[] = [];
  const { status, changes, motion, decision, evidence } = await execute(sender, {
    ...options,
    argv: Array.isArray(argv) ? [...argv] : argv,
    stdin: "ignore",
    onOutput(chunk: Buffer, stream: "stdout" | "stderr"): void {
      captured.add(chunk, stream);
      options.onOutput?.(chunk, stream);
    },
    onNotice: (notice) => notices.push(notice),
    outsideAdvice: "A person can approve a run outside the confinement.",
    output: () => captured.all,
  });
  const [stdout, stderr] = [captured.of("stdout"), captured.of("stderr")];
  return { status, stdout, stderr, changes, notices, motion, evidence, decision };
}
