import { type Command, Option } from "commander";
import { type Signer, signerFromPem } from "../../core/crypto/signature.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import { personHolding } from "../../core/records/people.ts";
import { authorityHolding } from "../../core/records/policy.ts";
import { openKeyFile } from "../keys/key-file.ts";
import { passphraseOption, type PassphraseOptions } from "../keys/passphrase.ts";
import { withLedger, withUpgradedLedger } from "../location.ts";
import { dataOption } from "../options.ts";
import { parsePublicUrl } from "../serving.ts";
import { assertLedger, localMotionClient, type MotionClient, remoteMotionClient } from "./motion-client.ts";

/** A person's key file, with a client that reads motions and sends votes. */
export interface SigningSession extends MotionClient {
  /** The key's holder. With `isForRequests`, that may be anybody under `people`. */
  authority: string;
  signer: Signer;
}

export interface SigningOptions extends PassphraseOptions {
  key: string;
  data: string;
  url?: string;
  ledger?: string;
  json?: boolean;
}

export function withSigningOptions(command: Command, { needsKey = true } = {}): Command {
  const key = new Option("--key <file>", "your private key, as holdfast init --starter or keygen made it");
  return command
    .addOption(key.makeOptionMandatory(needsKey))
    .addOption(passphraseOption())
    .addOption(new Option("--url <url>", "a running server, in place of --data").argParser(parsePublicUrl))
    .addOption(dataOption())
    .option("--ledger <digest>", "sign only for the ledger with this founding digest")
    .option("--json", "print the answer as JSON");
}

export async function withSigningSession(
  options: SigningOptions & { onlyReads?: boolean; isForRequests?: boolean },
  work: (session: SigningSession) => Promise<void>,
): Promise<void> {
  const signer = signerFromPem(await openKeyFile(options.key, options));
  const identify = ({ policy, ledger }: Pick<MotionClient, "policy" | "ledger">): string => {
    assertLedger(ledger, options);
    const person = options.isForRequests
      ? personHolding(policy, signer.publicKey, Date.now())
      : authorityHolding(policy, signer.publicKey);
    if (person !== undefined) return person;
    const others = options.isForRequests ? ", and of no other person who still has access" : "";
    throw new HoldfastError("not_eligible", `${options.key} is the key of no authority of this ledger${others}.`);
  };
  if (options.url !== undefined) {
    const client = await remoteMotionClient(options.url, signer);
    return work({ ...client, signer, authority: identify(client) });
  }
  return (options.onlyReads ? withLedger : withUpgradedLedger)(options, async (opened) => {
    const authority = identify(opened.head.governance);
    return work({ ...(await localMotionClient(opened, { person: authority })), signer, authority });
  });
}
