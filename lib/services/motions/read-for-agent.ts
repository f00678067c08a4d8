// What an agent's token reads of a motion that is not its own: how it stands, and nothing of anybody's work.
import type { Governance } from "../../core/governance/state.ts";
import { defined, own } from "../../core/records/json.ts";
import type { ExceptionBody } from "../../core/records/motion.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { seenWith } from "../../ledger/sight/seen-by.ts";
import { sightOfAgent } from "../../ledger/sight/sight.ts";
import { noSuchMotion, seesMotion } from "./motions-in-sight.ts";
import type { ReadMotion } from "./read-motion.ts";
import { maskedPart } from "./read-words.ts";

type Answer = ReadMotion["answer"];

/** Another's enrolled agent, or one of another team. */
export function isStrangerTo({ policy, enrolled }: Governance, reader: string, other: string): boolean {
  if (other === reader) return false;
  const team = own(policy.agents, other)?.team;
  return enrolled.has(other) || (team !== undefined && team !== own(policy.agents, reader)?.team);
}

export function isOwnMotion({ proposer, body }: Answer, agent: string): boolean {
  return ("agent" in proposer && proposer.agent === agent) || (body.kind === "exception" && body.agent === agent);
}

/** With the action's hash, the digest would let what is left out be guessed. */
function outlineOf({ kind, trajectory, step, agent, action, grounds }: ExceptionBody): ExceptionBody {
  return defined({ kind, trajectory, step, agent, action: grounds ? undefined : action }) as ExceptionBody;
}

export async function answerForOther(
  ledger: Ledger,
  { governance, motion, answer }: ReadMotion,
  agent: string,
): Promise<Answer> {
  const { id, kind, digest, status, lapsed, approvals, needed, version, body, proposer, text, time, expires } = answer;
  const target = body.kind === "revocation" ? body.target : body;
  // Every agent reads the policy, and so may read what would change it.
  const concerned = kind === "amendment" ? [] : [proposer, target].flatMap((one) => ("agent" in one ? one.agent : []));
  if (concerned.some((other) => isStrangerTo(governance, agent, other))) throw noSuchMotion(id);
  // An enrolled agent's owner holds its token, and must not read more with that than in the dashboard.
  const [isEnrolled, sight] = [governance.enrolled.has(agent), sightOfAgent(governance, agent)];
  if (isEnrolled && !(await seesMotion(seenWith(ledger, sight), motion))) throw noSuchMotion(id);
  const isOfAll =
    "person" in proposer && (kind === "amendment" || (kind === "revocation" && !("trajectory" in target)));
  // Other words may tell of anybody's work, so they go only to an agent of the policy that no team limits.
  const isByStranger = "agent" in proposer && isStrangerTo(governance, agent, proposer.agent);
  const hasWords = isOfAll || (!isEnrolled && !sight && !isByStranger && kind !== "exception");
  const { title, reason = "", cites } = answer;
  const words = hasWords && title !== undefined ? { title, reason, cites } : undefined;
  return defined({
    ...{ id, kind, digest, status, lapsed, approvals, needed, version, proposer, text, time, expires },
    ledger: answer.ledger,
    body: body.kind === "exception" ? outlineOf(body) : body,
    votes: answer.votes.map((cast) => ({ authority: cast.authority, vote: cast.vote, time: cast.time })),
    refusal: answer.refusal && defined({ by: answer.refusal.by, name: answer.refusal.name }),
    title: words && (await maskedPart(ledger, motion.record, words, "title")),
    reason: words && (await maskedPart(ledger, motion.record, words, "reason")),
  });
}
