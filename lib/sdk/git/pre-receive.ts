import { HoldfastError, isHoldfastError } from "../../core/records/errors.ts";
import type { Holdfast } from "../holdfast.ts";
import { MAX_UPDATES, pushAction, RECEIPT_OPTION, type Update } from "./updates.ts";

const UPDATE_LINE = /^([0-9a-f]{40}|[0-9a-f]{64}) ([0-9a-f]{40}|[0-9a-f]{64}) ([^ ]+)$/;

function parseUpdates(input: string): Update[] {
  const lines = input.split("\n").filter(Boolean);
  return lines.map((line) => {
    const [, from, to, ref] = UPDATE_LINE.exec(line) ?? [];
    if (!from || !to || !ref) throw new HoldfastError("invalid", "The input is not what git gives pre-receive.");
    return { ref, from, to };
  });
}

function receiptsIn(environment: NodeJS.ProcessEnv): string[] {
  const count = Number(environment.GIT_PUSH_OPTION_COUNT ?? 0);
  const options = Array.from({ length: count }, (_, at) => environment[`GIT_PUSH_OPTION_${at}`] ?? "");
  return options.filter((option) => option.startsWith(RECEIPT_OPTION)).map((one) => one.slice(RECEIPT_OPTION.length));
}

/** Spends one receipt for each ref of a push. Gives the reason if the push must be refused. */
export async function guardPush(
  holdfast: Holdfast,
  { repository, input, environment }: { repository: string; input: string; environment: NodeJS.ProcessEnv },
): Promise<string | undefined> {
  const updates = parseUpdates(input);
  const receipts = new Set(receiptsIn(environment));
  if (Math.max(updates.length, receipts.size) > MAX_UPDATES) return `a push may have at most ${MAX_UPDATES} refs.`;
  if (receipts.size < updates.length) return "each ref needs a receipt from the gate. Push with holdfast git push.";
  for (const update of updates) {
    const refusals = await spendOne(holdfast, receipts, pushAction(repository, update));
    if (refusals) return `${update.ref} of ${repository}: ${refusals.join(" ")}`;
  }
  return undefined;
}

/** git does not say which option goes with which ref. A refusal spends nothing, so each is tried in turn. */
async function spendOne(
  holdfast: Holdfast,
  receipts: Set<string>,
  action: ReturnType<typeof pushAction>,
): Promise<string[] | undefined> {
  const refusals = new Set<string>();
  for (const receipt of receipts) {
    try {
      await holdfast.redeem(receipt, action);
      receipts.delete(receipt);
      return undefined;
    } catch (error) {
      if (!isHoldfastError(error, "conflict")) throw error;
      refusals.add(error.message);
    }
  }
  return [...refusals];
}
