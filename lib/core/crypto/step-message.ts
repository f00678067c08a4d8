// Apart from the other messages, since the hook signs steps and may load no package.
import { canonicalJson } from "./canonical.ts";

/** All that an agent's signature on a step covers. The record keeps each part, and none is content. */
export interface StepStatement {
  /** The hash of record 0. */
  ledger: string;
  trajectory: string;
  id: string;
  agent: string;
  grant?: string;
  evidence?: string[];
  exception?: string;
  type: string;
  /** H(nonce ‖ JCS(action)). The agent cannot know the gate's salt, so it brings its own, which is erased likewise. */
  action: string;
}

export function stepMessage(statement: StepStatement): string {
  const { ledger, trajectory, id, agent, grant, exception, type, action } = statement;
  // A record does not tell an empty list of evidence from none.
  const evidence = statement.evidence?.length ? statement.evidence : undefined;
  const covered = { ledger, trajectory, id, agent, grant, evidence, exception, type, action };
  return `holdfast/step/v1\n${canonicalJson(covered)}`;
}
