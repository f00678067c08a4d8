import { existsSync } from "node:fs";
import { type Command, Option } from "commander";
import { HoldfastError } from "../../core/records/errors.ts";
import type { Policy } from "../../core/records/policy.ts";
import { defaultLoginFile } from "../../sdk/local/credentials.ts";
import { passphraseOption } from "../keys/passphrase.ts";
import {
  passphraseCommand,
  plainKeyWarning,
  setUpStarterKey,
  type StarterKey,
  type StarterKeyOptions,
} from "../keys/starter-key.ts";
import { locationOf } from "../location.ts";
import { dataArgument, dataOption } from "../options.ts";
import { print, printJson, shellWord, warn } from "../output.ts";
import type { Starter } from "../starter.ts";

interface Options extends StarterKeyOptions {
  policy?: string;
  starter?: boolean;
  data: string;
  json?: boolean;
}

export function register(program: Command): void {
  const passkey = new Option("--passkey", "with --starter, vote with a passkey, and finish founding in the browser");
  const plainKey = new Option("--plain-key", "with --starter, no passphrase: any script that you run can vote");
  program
    .command("init")
    .description("found a ledger, once")
    .option("--policy <file>", "the founding policy, in YAML or JSON")
    .option(
      "--starter",
      "make your key and an agent's token and key, and add them to the starter policy (or to --policy)",
    )
    .option("--person <id>", "with --starter, your id in the policy", "me")
    .addOption(passphraseOption("with --starter, read your key's passphrase from standard input"))
    .addOption(passkey.conflicts(["passphraseStdin", "plainKey"]))
    .addOption(plainKey.conflicts("passphraseStdin"))
    .addOption(dataOption())
    .option("--json", "print the verifier key and the founding digest as JSON")
    .action(init);
}

async function readPolicy({ policy: file, passkey, plainKey, passphraseStdin }: Options): Promise<Policy> {
  if (passkey || plainKey || passphraseStdin)
    throw new HoldfastError("invalid", "--passkey, --passphrase-stdin and --plain-key go with --starter.");
  if (file === undefined)
    throw new HoldfastError("invalid", "Name the founding policy with --policy, or use --starter.");
  const [{ readTextFile }, { parsePolicyText }] = await Promise.all([
    import("../../importers/text.ts"),
    import("../../authoring/yaml/load.ts"),
  ]);
  return parsePolicyText(await readTextFile(file), { file, needsAuthorities: true });
}

function adviceOn({ keyFile, protection }: StarterKey): string | undefined {
  switch (protection) {
    case "none":
      return plainKeyWarning(keyFile);
    case "generated":
      return `To take up your vote, change the passphrase that was shown on standard error for your own, at a terminal:\n  ${passphraseCommand(keyFile)}`;
    case "earlier":
      return "Your key was there already, and you vote with the passphrase that it had. If that is lost, move the key away and found a ledger in a new folder.";
    case "chosen":
      return undefined;
  }
}

function printAgent(agent: string, connectionFile: string): void {
  print(`The agent is ${agent}, and signs its steps. Its token: ${connectionFile}`);
  if (!existsSync(defaultLoginFile())) return;
  print(`Commands here use your login to another gate, unless you add --connection ${shellWord(connectionFile)}`);
}

function printStarter({ person, agent, connectionFile }: Starter, key: StarterKey, data: string): void {
  print(`\nYou are ${person}, and approve alone (selfApproval). Your key: ${key.keyFile}`);
  printAgent(agent, connectionFile);
  const advice = adviceOn(key);
  if (advice) print(`\n${advice}`);
  print(`\nNext, start the gate:       holdfast serve${dataArgument(data)}`);
  print("Then, in your project:      holdfast connect claude-code");
  print(`For the dashboard:          holdfast invite ${person}${dataArgument(data)}`);
}

function printPasskeyPlan({ person, agent, connectionFile }: Starter, { data, json }: Options): void {
  if (json) return printJson({ founded: false, person, agent, connectionFile });
  print(`The ledger is not founded yet: that takes your passkey. You are ${person}.`);
  printAgent(agent, connectionFile);
  print(`\nNext, start the gate:       holdfast serve${dataArgument(data)}`);
  print("Open the link that it prints, create your passkey, and found the ledger.");
  print("Then, in your project:      holdfast connect claude-code");
}

async function init(options: Options): Promise<void> {
  const [{ openDatabase }, { Keyring }, { assertUnfounded, foundLedger, ledgerIn, verifierKeyOf }, starters] =
    await Promise.all([
      import("../../ledger/database/open.ts"),
      import("../../ledger/keys/keyring.ts"),
      import("../../ledger/open.ts"),
      import("../starter.ts"),
    ]);
  // Before the ledger's folder is made, so that a mistake in the policy leaves nothing behind.
  const starter = options.starter ? await starters.prepareStarter(options) : undefined;
  let policy = starter?.policy ?? (await readPolicy(options));
  const database = await openDatabase(locationOf(options));
  try {
    const keyring = new Keyring(options.data);
    // For its refusal: whoever has lost the key of a ledger is told that, and not only that one is founded.
    if (keyring.isEmpty) await ledgerIn(database, keyring);
    await assertUnfounded(database, keyring);
    const key = starter && (await setUpStarterKey(options));
    if (starter && !key) {
      // With DATABASE_URL, nothing else has made the data folder.
      keyring.first();
      starters.planForPasskey(starter, options.data);
      return printPasskeyPlan(starter, options);
    }
    if (key) policy = starters.policyWithKey(starter, key.publicKey);
    const { governance } = (await foundLedger(database, keyring, { policy })).head;
    const [verifierKey, digest] = [verifierKeyOf(governance), governance.ledger];
    if (options.json) {
      const advice = key && !options.plainKey && adviceOn(key);
      if (advice) warn(advice);
      const { policy: _policy, ...made } = starter ?? {};
      return printJson({ verifierKey, digest, ...made, keyFile: key?.keyFile });
    }
    print(`Verifier key:    ${verifierKey}`);
    print(`Founding digest: ${digest}`);
    if (key) return printStarter(starter, key, options.data);
    print(
      "\nGive both to each authority and auditor. With them they can check this ledger without trusting its server.",
    );
    print(`Next: holdfast serve --data ${shellWord(options.data)}`);
  } finally {
    await database.close();
  }
}
