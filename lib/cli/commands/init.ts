import type { Command } from "commander";
import { HoldfastError } from "../../core/records/errors.ts";
import type { Policy } from "../../core/records/policy.ts";
import { locationOf } from "../location.ts";
import { dataOption } from "../options.ts";
import { print, printJson } from "../output.ts";
import type { Starter } from "../starter.ts";

interface Options {
  policy?: string;
  starter?: boolean;
  person: string;
  plainKey?: boolean;
  data: string;
  json?: boolean;
}

export function register(program: Command): void {
  program
    .command("init")
    .description("found a ledger, once")
    .option("--policy <file>", "the founding policy, in YAML or JSON")
    .option("--starter", "make your key and an agent's token, and add them to the starter policy (or to --policy)")
    .option("--person <id>", "with --starter, your id in the policy", "me")
    .option("--plain-key", "with --starter, leave your key unprotected: any script that you run can vote with it")
    .addOption(dataOption())
    .option("--json", "print the verifier key and the founding digest as JSON")
    .action(init);
}

async function readPolicy(file: string | undefined): Promise<Policy> {
  if (file === undefined)
    throw new HoldfastError("invalid", "Name the founding policy with --policy, or use --starter.");
  const [{ readTextFile }, { parsePolicyText }] = await Promise.all([
    import("../../importers/text.ts"),
    import("../../authoring/yaml/load.ts"),
  ]);
  return parsePolicyText(await readTextFile(file), { file, needsAuthorities: true });
}

function printStarter({ person, agent, keyFile, connectionFile }: Starter, data: string): void {
  const where = data === ".holdfast" ? "" : ` --data ${data}`;
  print(`\nYou are ${person}, and approve alone (selfApproval). Your key: ${keyFile}`);
  print(`The agent is ${agent}. Its token: ${connectionFile}`);
  print(`\nNext, start the gate:       holdfast serve${where}`);
  print("Then, in your project:      holdfast connect claude-code");
  print(`For the dashboard:          holdfast invite ${person}${where}`);
}

async function init(options: Options): Promise<void> {
  // Before the ledger's folder is made, so that a mistake in the policy leaves nothing behind.
  const starter = options.starter ? await (await import("../starter.ts")).prepareStarter(options) : undefined;
  const policy = starter?.policy ?? (await readPolicy(options.policy));
  const [{ openDatabase }, { Keyring }, { foundLedger, ledgerIn, verifierKeyOf }] = await Promise.all([
    import("../../ledger/database/open.ts"),
    import("../../ledger/keys/keyring.ts"),
    import("../../ledger/open.ts"),
  ]);
  const database = await openDatabase(locationOf(options));
  try {
    const keyring = new Keyring(options.data);
    // For its refusal: whoever has lost the key of a ledger is told that, and not only that one is founded.
    if (keyring.isEmpty) await ledgerIn(database, keyring);
    const { governance } = (await foundLedger(database, keyring, { policy })).head;
    const [verifierKey, digest] = [verifierKeyOf(governance), governance.ledger];
    const { policy: _policy, ...made } = starter ?? {};
    if (options.json) return printJson({ verifierKey, digest, ...made });
    print(`Verifier key:    ${verifierKey}`);
    print(`Founding digest: ${digest}`);
    if (starter) return printStarter(starter, options.data);
    print(
      "\nGive both to each authority and auditor. With them they can check this ledger without trusting its server.",
    );
    print(`Next: holdfast serve --data ${options.data}`);
  } finally {
    await database.close();
  }
}
