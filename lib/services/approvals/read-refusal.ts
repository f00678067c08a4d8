import type { Motion } from "../../core/governance/state.ts";
import type { Refusal } from "../../core/records/refusal.ts";
import { defined } from "../../core/records/json.ts";
import type { TextPayload } from "../../core/records/payload.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { readPayloads } from "../../ledger/read/parse.ts";
import { authenticText } from "../motions/read-words.ts";
import { nameAt } from "../people/names.ts";
import { maskedWords } from "../privacy/mask-words.ts";

/** Who ended an exception with a reason, and the reason. Call it outside a transaction. */
export async function refusalOf(ledger: Ledger, { votes, record }: Motion): Promise<Refusal | undefined> {
  const vote = votes.at(-1);
  if (vote?.text === undefined) return undefined;
  const written = authenticText(vote, (await readPayloads<TextPayload<string>>(ledger, [vote.index])).get(vote.index));
  const name = nameAt(ledger.head.governance, vote.authority, vote.index);
  return defined({
    by: vote.authority,
    name: name === vote.authority ? undefined : name,
    reason: written && (await maskedWords(ledger, written, { index: vote.index, trajectories: [record.chain] })),
  });
}
