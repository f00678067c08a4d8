import type { Ledger } from "../../ledger/ledger.ts";
import type { ApprovalRow } from "../approvals/describe-approval.ts";
import { listApprovals } from "../approvals/list-approvals.ts";
import { listWaiting } from "./list-requests.ts";

/** What `holdfast requests` prints. */
export interface PersonsRequests {
  /** Those that this person can answer come first, and their own agents' before the rest. */
  waiting: {
    id: string;
    time: string;
    agent: string;
    project?: string;
    summary: string;
    approvals: number;
    needed: number;
    mayAnswer: boolean;
  }[];
  standing: Pick<
    ApprovalRow,
    "id" | "agent" | "trajectory" | "terms" | "coverage" | "givenBy" | "uses" | "mayRetract"
  >[];
  /** How many more of each there are. */
  more: { waiting: number; standing: number };
}

export async function listForPerson(
  ledger: Ledger,
  question: { viewer: string; agent?: string },
): Promise<PersonsRequests> {
  const { own, answerable, others } = await listWaiting(ledger, question);
  const { approvals, total } = await listApprovals(ledger, question);
  const waiting = [own, answerable, others].flatMap((group) =>
    group.rows.map(({ id, time, agent, project, summary, progress }) => {
      return { id, time, agent, project, summary, ...progress!, mayAnswer: group !== others };
    }),
  );
  const standing = approvals.map(({ id, agent, trajectory, terms, coverage, givenBy, uses, mayRetract }) => {
    return { id, agent, trajectory, terms, coverage, givenBy, uses, mayRetract };
  });
  const more = {
    waiting: own.count + answerable.count + others.count - waiting.length,
    standing: total - standing.length,
  };
  return { waiting, standing, more };
}
