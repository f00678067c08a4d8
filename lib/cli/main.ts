import { CommanderError } from "commander";
import { HoldfastError } from "../core/records/errors.ts";
import { complain, describeFailure } from "./failure.ts";
import { createProgram } from "./program.ts";

// Exit status: 0 fine; 1 the thing checked is wrong (a command sets `process.exitCode`); 2 the command could not
// do its work. A crash is never 1, or a script would read it as a verdict.
const COULD_NOT_RUN = 2;

function fail(error: unknown): void {
  if (error instanceof CommanderError) {
    // Commander has printed its own message, or the help that was asked for.
    process.exitCode = error.exitCode === 0 ? 0 : COULD_NOT_RUN;
    return;
  }
  complain(describeFailure(error));
  if (process.env.HOLDFAST_DEBUG) console.error(error);
  // Whatever the command left open must not keep the process alive.
  process.stdout.write("", () => process.stderr.write("", () => process.exit(COULD_NOT_RUN)));
}

// A reader such as `head` may leave early. The command still finishes, so its work and its exit status stand.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code === "EPIPE") return;
    if (stream === process.stdout) complain(`cannot write the output: ${describeFailure(error)}`);
    process.exit(COULD_NOT_RUN);
  });
}
process.on("uncaughtException", fail);

// Node ends with status 0 when nothing is left to wait for, even if the command never finished.
function failUnfinished(): void {
  fail(new HoldfastError("unavailable", "The command stopped before it had finished, so its work may not be done."));
}
process.once("beforeExit", failUnfinished);

createProgram(process.argv[2])
  .then((program) => program.parseAsync())
  .catch(fail)
  .finally(() => process.off("beforeExit", failUnfinished));
