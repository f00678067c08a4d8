import { parseCheckpoint } from "../../core/crypto/checkpoint.ts";
import { toHex } from "../../core/crypto/encoding.ts";
import { consistencyProof } from "../../ledger/read/merkle-proof.ts";
import { verifyConsistency } from "../../core/crypto/merkle-verify.ts";
import { parseKeyFor } from "../../core/crypto/verifier-key.ts";
import { type Head, originOf } from "../../ledger/read/head.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { isHoldfastError } from "../../core/records/errors.ts";
import type { EarlierCheckpoint } from "../../core/verify/bundle.ts";
import { storeCosigned, storeRefusal, type WitnessAddress, witnessStatuses } from "../../ledger/tables/witnesses.ts";

/** Gives a witness's verified cosignature line, as `submitCheckpoint` does. */
export type Submit = (submission: {
  url: string;
  witnessKey: string;
  note: string;
  oldSize: number;
  proveFrom: (oldSize: number) => Promise<Uint8Array[]>;
}) => Promise<string>;

export type Answer = { line: string } | { code: string; message: string };

/** How many records a witness vouches for in a bundle, and why not for all. */
export interface WitnessCoverage {
  name: string;
  size: number;
  refusal?: string;
}

/** Submits a head's checkpoint, and stores the cosignature or the refusal. */
export async function askWitness(
  ledger: Ledger,
  head: Head,
  { url, key, oldSize, submit }: WitnessAddress & { oldSize: number; submit: Submit },
): Promise<Answer> {
  const note = ledger.checkpointOf(head);
  const proveFrom = (from: number): Promise<Uint8Array[]> =>
    consistencyProof({ from, size: head.tree.size }, ledger.store.nodes);
  try {
    const line = await submit({ url, witnessKey: key, note, oldSize, proveFrom });
    await storeCosigned(ledger, key, note + line);
    return { line };
  } catch (error) {
    if (!isHoldfastError(error)) throw error;
    const { code, message, details } = error;
    // Another replica or an export got there first with a later checkpoint, which is no refusal.
    const isOvertaken = code === "conflict" && Number(details.size) <= (await ledger.currentHead()).tree.size;
    if (isOvertaken) return { code: "overtaken", message };
    await storeRefusal(ledger, key, { code, message, time: new Date(ledger.now).toISOString() });
    return { code, message };
  }
}

/** Undefined if the head does not extend that checkpoint, or its tree has lost the nodes that would show it. */
export async function proveEarlier(
  ledger: Ledger,
  { tree, governance }: Head,
  checkpoint: string,
): Promise<EarlierCheckpoint | undefined> {
  const old = parseCheckpoint(checkpoint);
  if (old.size > tree.size || old.origin !== originOf(governance)) return undefined;
  try {
    const proof = await consistencyProof({ from: old.size, size: tree.size }, ledger.store.nodes);
    const holds = verifyConsistency({
      oldSize: old.size,
      oldRoot: old.root,
      size: tree.size,
      root: tree.root(),
      proof,
    });
    return holds ? { checkpoint, proof: proof.map(toHex) } : undefined;
  } catch (error) {
    if (isHoldfastError(error, "corrupt")) return undefined;
    throw error;
  }
}

/** A head's checkpoint with the cosignatures to be had now. For each other witness, the last one that it gave. */
export async function gatherCosignatures(
  ledger: Ledger,
  head: Head,
  { submit, witnesses = [] }: { submit?: Submit; witnesses?: WitnessAddress[] },
): Promise<{ checkpoint: string; earlier: EarlierCheckpoint[]; witnesses: WitnessCoverage[] }> {
  const stored = new Map((await witnessStatuses(ledger)).map((status) => [status.key, status]));
  const urls = new Map([...stored.values(), ...witnesses].map(({ key, url }) => [key, url]));
  const gathered = await Promise.all(
    [...urls].map(async ([key, url]) => {
      const { name } = parseKeyFor("cosignature", key);
      const cosigned = stored.get(key)?.cosigned;
      const oldSize = cosigned?.size ?? 0;
      const answer = submit && url ? await askWitness(ledger, head, { url, key, oldSize, submit }) : undefined;
      if (answer && "line" in answer) return { line: answer.line, coverage: { name, size: head.tree.size } };
      const earlier = cosigned && (await proveEarlier(ledger, head, cosigned.checkpoint));
      return { earlier, coverage: { name, size: earlier ? oldSize : 0, refusal: answer?.message } };
    }),
  );
  return {
    checkpoint: ledger.checkpointOf(head) + gathered.map(({ line }) => line ?? "").join(""),
    earlier: gathered.flatMap(({ earlier }) => earlier ?? []),
    witnesses: gathered.map(({ coverage }) => coverage),
  };
}
