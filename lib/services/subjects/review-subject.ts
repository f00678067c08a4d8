import { subjectToErase } from "../../core/governance/erasure.ts";
import { tallyOf } from "../../core/governance/tally.ts";
import type { StepPayload } from "../../core/records/payload.ts";
import type { SubjectReference } from "../../core/records/step.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { readPayloads } from "../../ledger/read/parse.ts";
import { findAlike, subjectHashes } from "../../ledger/tables/subjects.ts";
import { isBodyInSight } from "../motions/motions-in-sight.ts";
import { readObstacles } from "../retention/find-obstacles.ts";
import type { ErasureObstacles } from "../retention/words.ts";
import { type LabelChoice, labelChoices } from "./export/read-data.ts";
import { inSight, lookUpSubject, type SubjectQuestion } from "./look-up-subject.ts";
import { extentOfTasks } from "./read-extent.ts";
import type { Extent } from "./words.ts";

const MOST_ALIKE = 10;

export interface SubjectReview extends Extent {
  /** The index of the look-up's own record. */
  record: number;
  pseudonym?: string;
  /** Other references that differ only in case, accents, punctuation or leading zeros. */
  alike: string[];
  labels: LabelChoice[];
  /** An open motion to erase them. */
  motion?: string;
  obstacles?: ErasureObstacles;
}

/** A recorded look-up, with all that a reviewer needs in order to go on. */
export async function reviewSubject(ledger: Ledger, question: SubjectQuestion): Promise<SubjectReview> {
  const { known, record } = await lookUpSubject(ledger, question);
  const { pseudonym, tasks = [] } = known ?? {};
  const { governance } = ledger.head;
  const found = {
    ...(await extentOfTasks(ledger, tasks)),
    record: record.index,
    alike: await spelledAlike(ledger, question.subject),
    labels: known ? labelChoices(governance.policy, tasks) : [],
  };
  if (pseudonym === undefined) return found;
  const erasure = { kind: "erasure", subject: pseudonym } as const;
  // Its motion and what stands in its way would tell of the other teams' trajectories.
  if (!(await isBodyInSight(ledger, erasure, governance.policy))) return { ...found, pseudonym };
  const motion = [...governance.motions.values()].findLast(
    (one) =>
      subjectToErase(one.record.body) === pseudonym && tallyOf(one, governance.policy, ledger.now).status === "open",
  );
  const obstacles = await readObstacles(ledger.whole, erasure);
  return { ...found, pseudonym, motion: motion?.record.id, obstacles };
}

async function spelledAlike(ledger: Ledger, subject: SubjectReference): Promise<string[]> {
  const spellings: string[] = [];
  for (const pseudonym of await findAlike(ledger.database, subjectHashes(await ledger.subjectSecret(), subject))) {
    const indexes = (await inSight(ledger, pseudonym))?.tasks.slice(-20).map(({ index }) => index) ?? [];
    const [{ action } = {}] = (await readPayloads<StepPayload>(ledger, indexes)).values();
    if (action?.type === "task" && spellings.push(String(action.subject).trim()) === MOST_ALIKE) break;
  }
  return spellings;
}
