import type { Command } from "commander";
import { type ClientOptions, withClientOptions, withMotionClient } from "../motions/choose-client.ts";
import { oneLine, print, printJson } from "../output.ts";
import { writeLines } from "../write-lines.ts";

export function register(program: Command): void {
  const command = program
    .command("receipt")
    .description("write the signed receipt of a ratified erasure, which holdfast verify checks offline")
    .argument("<motion>", "the erasure's id, such as m12")
    .requiredOption("--out <file>", "the file to write, or - for standard output");
  withClientOptions(command).action(receipt);
}

function receipt(id: string, { out, json }: ClientOptions & { out: string }, command: Command): Promise<void> {
  return withMotionClient(command, { onlyReads: true }, async (client) => {
    const text = await client.receipt(id);
    if (out === "-") return print(text.trimEnd());
    await writeLines(out, async () => ({ lines: [text.trimEnd()] }));
    if (json) printJson({ file: out, motion: id });
    else print(oneLine(`Wrote the receipt of ${id} to ${out}. Check it with: holdfast verify FILE --key verifier.key`));
  });
}
