import type { AgentSpan } from "../../../importers/otlp/agent-span.ts";
import { haltedBy } from "../../../ledger/integrity/halts.ts";
import type { Ledger } from "../../../ledger/ledger.ts";
import { assertCredential, type Credential } from "../../agents/authenticate.ts";
import { judgeWaiting, type Judging } from "./judge-waiting.ts";
import { storeSpans } from "../../../ledger/tables/spans.ts";

/**
 * Stores the spans, then judges those that wait for no parent. It rejects only if they were not stored.
 * After that, a failure or a crash leaves them to the sweep.
 */
export async function submitSpans(
  ledger: Ledger,
  { credential, spans, onError }: { credential: Credential; spans: AgentSpan[] } & Pick<Judging, "onError">,
): Promise<void> {
  const [halt] = await ledger.currentHalts();
  assertCredential(ledger.head.governance.policy, credential);
  if (halt) throw haltedBy(halt);
  if (spans.length === 0) return;
  const trajectories = await storeSpans(ledger.database, credential.agent, spans);
  if (trajectories.length > 0) await judgeWaiting(ledger, { trajectories, onError });
}
