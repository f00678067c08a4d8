import { realpathSync } from "node:fs";
import type { Command } from "commander";
import { assertNoServerKey, protectInPlace, readKeyFile, unlock } from "../keys/key-file.ts";
import { newPassphrase, passphraseOption, type PassphraseOptions, withPassphrases } from "../keys/passphrase.ts";
import { print } from "../output.ts";

export function register(program: Command): void {
  program
    .command("passphrase")
    .description("protect a voting key with a passphrase, or change the one that it has")
    .requiredOption("--key <file>", "the key file, which is rewritten in place")
    .addOption(passphraseOption("read the old passphrase, if any, and then the new one from standard input"))
    .action(setPassphrase);
}

async function setPassphrase(options: PassphraseOptions & { key: string }): Promise<void> {
  const key = await readKeyFile(options.key);
  assertNoServerKey(realpathSync(key.path));
  await withPassphrases(options, `${key.path} needs its new passphrase.`, async (source) => {
    const pem = await unlock(key, source);
    protectInPlace(key.path, { pem, passphrase: await newPassphrase(source) });
  });
  print(`${key.path} now opens only with the new passphrase. It is the same key, so no policy changes.`);
  print("An earlier copy of the file works as it did. If a script may have one, replace the key by amendment.");
}
