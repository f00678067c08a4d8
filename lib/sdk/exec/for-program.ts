import type { Decision } from "../../core/records/decision.ts";
import type { AskOptions, StepSender } from "../step-sender.ts";
import { Captured } from "./captured.ts";
import { execute } from "./execute.ts";

export interface ExecOptions extends AskOptions {
  /** By default the workspace if one is given, or else this process's folder. */
  cwd?: string;
  /** The project's folder. By default the repository around `cwd`, or `cwd` itself. */
  workspace?: string;
  /** By default this process's own. */
  env?: Record<string, string | undefined>;
  /** True confines even a command that the gate can read. False asks a person to let it run outside. */
  confine?: boolean;
  onOutput?: (chunk: Uint8Array, stream: "stdout" | "stderr") => void;
}

export interface ExecResult {
  /** The command's own, or 126 if its changes were not applied. */
  status: number;
  stdout: string;
  stderr: string;
  /** `unmeasured` if the command was not confined. */
  changes: "applied" | "none" | "refused" | "waiting" | "conflict" | "unmeasured";
  /** What to tell the model, beside the output. */
  notices: string[];
  /** The exception that the changes wait for. */
  motion?: string;
  /** The id of the reported result, to cite in a later step's `evidence`. */
  evidence?: string;
  /** On the command itself. */
  decision: Decision;
}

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
