import { setTimeout as delay } from "node:timers/promises";
import { parseVerifierKey } from "../../core/crypto/verifier-key.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { askWitness, type Submit } from "../../services/evidence/gather-cosignatures.ts";
import { listWitnesses, type WitnessAddress } from "../../ledger/tables/witnesses.ts";
import { errorFields, log } from "../log.ts";
import { submitCheckpoint } from "./client.ts";

const INTERVAL_MS = 5000;
const LONGEST_PAUSE_MS = 5 * 60_000;

/** Submits each new checkpoint to each witness. A witness that is slow, down or refusing never holds up the gate. */
export function submitToWitnesses(
  ledger: Ledger,
  witnesses: WitnessAddress[],
  intervalMs: number = INTERVAL_MS,
): () => Promise<void> {
  const stopping = new AbortController();
  const { signal } = stopping;
  const submit: Submit = (submission) =>
    // Stopping is not the witness's fault, so it must not be stored as a refusal.
    submitCheckpoint({ ...submission, signal }).finally(() => signal.throwIfAborted());

  async function follow(witness: WitnessAddress): Promise<void> {
    const { name } = parseVerifierKey(witness.key);
    let cosigned: { size: number; gateKey?: string } = { size: 0 };
    let refused: string | undefined;
    for (let pause = intervalMs; !signal.aborted; await delay(pause, undefined, { signal }).catch(() => {})) {
      try {
        const head = await ledger.currentHead();
        const { gateKey } = head.governance;
        if (head.tree.size === cosigned.size) continue;
        // The stored addresses are sealed with the key in force.
        if (gateKey !== cosigned.gateKey) await listWitnesses(ledger, witnesses);
        const answer = await askWitness(ledger, head, { ...witness, oldSize: cosigned.size, submit });
        if ("line" in answer) {
          if (refused !== undefined) log("info", "witness_cosigned", { witness: name, size: head.tree.size });
          [cosigned, refused, pause] = [{ size: head.tree.size, gateKey }, undefined, intervalMs];
        } else if (answer.code !== "overtaken") {
          const level = answer.code === "unavailable" ? "warn" : "error";
          if (answer.code !== refused) log(level, "witness_refused", { witness: name, ...answer });
          [refused, pause] = [answer.code, Math.min(2 * pause, LONGEST_PAUSE_MS)];
        }
      } catch (error) {
        if (!signal.aborted) log("error", "witness_failed", { witness: name, ...errorFields(error) });
      }
    }
  }

  const running =
    witnesses.length > 0
      ? Promise.all(witnesses.map(follow))
      : listWitnesses(ledger, []).catch((error: unknown) => log("error", "witness_failed", errorFields(error)));
  return async () => {
    stopping.abort();
    await running;
  };
}
