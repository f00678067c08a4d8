import type { Command } from "commander";
import { print } from "../output.ts";

export function register(program: Command): void {
  program
    .command("verifier")
    .description("write the verifier as one HTML file that works offline")
    .requiredOption("--out <file>", "the file to write, or - for standard output")
    .action(writeVerifier);
}

async function writeVerifier({ out }: { out: string }): Promise<void> {
  const [{ offlineVerifier }, { writeLines }, { sha256Hex }] = await Promise.all([
    import("../../services/evidence/read-verifier.ts"),
    import("../write-lines.ts"),
    import("../../core/crypto/hash.ts"),
  ]);
  const page = await offlineVerifier();
  await writeLines(out, async () => ({ lines: [page.replace(/\n$/, "")] }));
  if (out !== "-") print(`Wrote ${out}. Open it in a browser. Its SHA-256 is ${sha256Hex(page)}.`);
}
