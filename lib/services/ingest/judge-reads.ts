import { resolve } from "node:path";
import { setImmediate } from "node:timers/promises";
import type { ReadsAnswer, ReadsRequest } from "../../core/records/step.ts";
import { assertCaller } from "../../core/transitions/steps.ts";
import { readingTerms, refusalOfRead } from "../../gate/reads.ts";
import { withSubject } from "../../gate/with-subject.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { assertCredential, type Credential } from "../agents/authenticate.ts";

/** How long other agents' steps wait for this, at most. */
const SLICE_MS = 10;

export function judgeReads(ledger: Ledger, credential: Credential, request: ReadsRequest): Promise<ReadsAnswer> {
  return ledger.transact(async (attempt) => {
    const { trajectory, content } = await attempt.lock(request.trajectory);
    const state = withSubject({ governance: attempt.governance, trajectory, content });
    assertCredential(state.governance, credential);
    assertCaller(state.governance, trajectory, { ...request, source: "gate", caller: credential.agent });
    const time = new Date(ledger.now).toISOString();
    const refused = { forbidden: [] as number[], outOfScope: [] as number[] };
    let sliceStart = performance.now();
    for (const [place, path] of request.paths.entries()) {
      const refusal = refusalOfRead(state, request, path, time);
      if (refusal) refused[refusal].push(place);
      if (performance.now() - sliceStart > SLICE_MS) sliceStart = await setImmediate().then(() => performance.now());
    }
    return { ...readingTerms(state, request, time), ...refused, dataFolder: resolve(ledger.keyring.dataDir) };
  });
}
