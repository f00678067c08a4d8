import { Option } from "commander";
import { parseKeyFor } from "../core/crypto/verifier-key.ts";
import { HoldfastError } from "../core/records/errors.ts";
import type { WitnessAddress } from "../ledger/tables/witnesses.ts";

export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function witnessOption(): Option {
  const help = 'a witness to submit checkpoints to, as "URL KEY"; repeatable (default: $HOLDFAST_WITNESSES)';
  return new Option("--witness <url and key>", help).argParser(repeated);
}

/** The witnesses of `--witness`, or else of the environment, where white space or commas part them. */
export function witnessesOf({ witness }: { witness?: string[] }): WitnessAddress[] {
  const words = (witness?.join(" ") ?? process.env.HOLDFAST_WITNESSES ?? "").split(/[\s,]+/).filter(Boolean);
  const byKey = new Map<string, WitnessAddress>();
  for (let at = 0; at < words.length; at += 2) {
    const [url = "", key] = words.slice(at, at + 2);
    const parsed = URL.parse(url);
    if (!parsed || !/^https?:$/.test(parsed.protocol) || parsed.username || parsed.password || key === undefined) {
      throw new HoldfastError("invalid", 'Give a witness as "URL KEY": an http or https address, and its witness.pub.');
    }
    parseKeyFor("cosignature", key);
    byKey.set(key, { url, key });
  }
  return [...byKey.values()];
}
