import type { Command } from "commander";
import { withUpgradedLedger } from "../location.ts";
import { dataOption } from "../options.ts";
import { print, printJson, warn } from "../output.ts";
import { parsePublicUrl } from "../serving.ts";

const ASSUMED_URL = "http://localhost:3000";

interface InviteOptions {
  data: string;
  expires: string;
  publicUrl?: string;
  json?: boolean;
}

export function register(program: Command): void {
  program
    .command("invite")
    .description("print a one-time link to set up or replace a sign-in; it is recorded, and gives no vote")
    .argument("<person>", "an id under authorities or people in the policy")
    .addOption(dataOption())
    .option("--expires <duration>", "how long the link lasts, up to 30d", "3d")
    .option("--public-url <url>", "the server's address (default: where it last ran)", parsePublicUrl)
    .option("--json", "print the person, the link and its expiry as JSON")
    .action(invite);
}

async function invite(person: string, options: InviteOptions): Promise<void> {
  const [{ createInvite }, { lastPublicUrl }] = await Promise.all([
    import("../../server/auth/invites.ts"),
    import("../../server/auth/public-url.ts"),
  ]);
  const { path, expires, replaces } = await withUpgradedLedger(options, (ledger) =>
    createInvite({ ledger, database: ledger.database }, person, { lifetime: options.expires }),
  );
  const known = options.publicUrl ?? lastPublicUrl(options.data);
  if (!known)
    warn(`No server has left its address here, so the link assumes ${ASSUMED_URL}. Its path works at any address.`);
  const url = (known ?? ASSUMED_URL) + path;
  if (options.json) return printJson({ person, url, expires, replaces });
  print(url);
  warn(`Send this to ${person} privately. It works once, until ${expires.toISOString()}, and gives no vote.`);
  warn("The invitation is on the ledger, as its use will be. Any earlier link from this command has ended.");
  if (replaces)
    warn(`${person} had a sign-in, which has ended with its sessions. The dashboard tells them and others so.`);
}
