import type { Command } from "commander";
import { locationOf } from "../location.ts";
import { dataOption } from "../options.ts";
import { print, printJson } from "../output.ts";

export function register(program: Command): void {
  program
    .command("init")
    .description("found a ledger, once")
    .requiredOption("--policy <file>", "the founding policy, in YAML or JSON")
    .addOption(dataOption())
    .option("--json", "print the verifier key and the founding digest as JSON")
    .action(init);
}

async function init(options: { policy: string; data: string; json?: boolean }): Promise<void> {
  const [{ readTextFile }, { parsePolicyText }] = await Promise.all([
    import("../../importers/text.ts"),
    import("../../policy/load.ts"),
  ]);
  // Before anything is made on disk, so that a mistake in the policy leaves nothing behind.
  const policy = parsePolicyText(await readTextFile(options.policy), { file: options.policy, needsAuthorities: true });
  const [{ openDatabase }, { Keyring }, { foundLedger, verifierKeyOf }] = await Promise.all([
    import("../../ledger/database/open.ts"),
    import("../../ledger/keyring.ts"),
    import("../../ledger/open.ts"),
  ]);
  const database = await openDatabase(locationOf(options));
  try {
    const { governance } = (await foundLedger(database, new Keyring(options.data), { policy })).head;
    const [verifierKey, digest] = [verifierKeyOf(governance), governance.ledger];
    if (options.json) return printJson({ verifierKey, digest });
    print(`Verifier key:    ${verifierKey}`);
    print(`Founding digest: ${digest}`);
    print(
      "\nGive both to each authority and auditor. With them they can check this ledger without trusting its server.",
    );
    print(`Next: holdfast serve --data ${options.data}`);
  } finally {
    await database.close();
  }
}
