import { existsSync } from "node:fs";
import type { Command } from "commander";
import { HoldfastError, messageOf } from "../../core/records/errors.ts";
import { findCredentials } from "../../sdk/local/credentials.ts";
import { withLedger, withUpgradedLedger } from "../location.ts";
import { parsePublicUrl } from "../serving.ts";
import { assertLedger, localMotionClient, type MotionClient, remoteMotionClient } from "./motion-client.ts";
import { type SigningOptions, withSigningOptions, withSigningSession } from "./signing-session.ts";

export type ClientOptions = Omit<SigningOptions, "key"> & { key?: string };

const WHERE = `
Without --key it uses the agent's token in $HOLDFAST_TOKEN, and without --url or --data the server at $HOLDFAST_URL.`;

export function withClientOptions(command: Command): Command {
  return withSigningOptions(command, { needsKey: false }).addHelpText("after", WHERE);
}

function originOf(url: string): string {
  try {
    return parsePublicUrl(url.trim());
  } catch (error) {
    throw new HoldfastError("invalid", `HOLDFAST_URL is not a gate's address. ${messageOf(error)}`);
  }
}

/** Opens the ledger that the options or the environment name, as an authority, an agent, or a reader of its folder. */
export async function withMotionClient(
  command: Command,
  { onlyReads }: { onlyReads: boolean },
  work: (client: MotionClient) => Promise<void>,
): Promise<void> {
  const options = command.opts<ClientOptions>();
  const { key, url, data } = options;
  const { HOLDFAST_URL, HOLDFAST_TOKEN, HOLDFAST_DATA, DATABASE_URL } = process.env;
  const namesFolder = url === undefined && command.getOptionValueSource("data") === "cli";
  const hasFolder = url === undefined && (namesFolder || Boolean(HOLDFAST_DATA || DATABASE_URL) || existsSync(data));
  if (key !== undefined) {
    // As for `vote`, a key goes to the data folder if there is one.
    const server = url ?? (!hasFolder && HOLDFAST_URL ? originOf(HOLDFAST_URL) : undefined);
    return withSigningSession({ ...options, key, url: server, onlyReads }, work);
  }
  // Somebody who forgot their key must not propose in the name of the agent whose token is saved on this machine.
  if (!onlyReads && !HOLDFAST_TOKEN) {
    throw new HoldfastError("unauthenticated", "Say who proposes, with --key FILE or an agent's HOLDFAST_TOKEN.");
  }
  const use = (client: MotionClient): Promise<void> => (assertLedger(client.ledger, options), work(client));
  if (namesFolder || (hasFolder && !HOLDFAST_URL)) {
    const { authenticate } = await import("../../services/agents/authenticate.ts");
    return (onlyReads ? withLedger : withUpgradedLedger)(options, async (ledger) => {
      const caller = HOLDFAST_TOKEN ? authenticate(ledger, HOLDFAST_TOKEN.trim()) : undefined;
      return use(await localMotionClient(ledger, await (onlyReads ? caller?.catch(() => undefined) : caller)));
    });
  }
  const { url: gate, token } = findCredentials({ url });
  // `fetch` would quote it in its complaint.
  if (!/^[!-~]+$/.test(token))
    throw new HoldfastError("invalid", "The agent's token holds a space or a stray character.");
  return use(await remoteMotionClient(originOf(gate), { token }));
}
