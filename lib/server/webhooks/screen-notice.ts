// What an endpoint may be told. It is decided when a notice is sent, since teams and labels may have changed meanwhile.
import { own } from "../../core/records/json.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { seenWith } from "../../ledger/sight/seen-by.ts";
import { sees, seesAgent, sightWithin } from "../../ledger/sight/sight.ts";
import { inSlices } from "../../ledger/slices.ts";
import { isBodyInSight, seesMotion } from "../../services/motions/motions-in-sight.ts";
import { policySecrets, secretsOf } from "../../services/privacy/load-secrets.ts";
import { Masker } from "../../services/privacy/mask-text.ts";
import type { Notice } from "./notices.ts";

/** The ids that an agent chooses. */
const CHOSEN = ["agent", "trajectory", "step", "grant"];

export async function isForTeams(whole: Ledger, { type, index, about }: Notice, teams: string[]): Promise<boolean> {
  const { governance } = await whole.currentHead();
  const ledger = seenWith(whole, sightWithin(governance, { teams }));
  const motion = governance.motions.get(String(own(about, "motion")));
  // A team is told that its agent was stopped, whoever proposed that.
  if (motion)
    return type === "stop" ? isBodyInSight(ledger, motion.record.body, governance.policy) : seesMotion(ledger, motion);
  const record = (await ledger.store.record(index))?.record;
  if (record?.kind === "fork") return sees(ledger.sight, record);
  return record?.kind === "motion" && "agent" in record.proposer && seesAgent(ledger.sight, record.proposer.agent);
}

/** The gate refuses an id that holds a labelled value, but the label may have come later. */
export async function maskedNotice(ledger: Ledger, notice: Notice): Promise<Notice> {
  const { trajectory } = notice.about;
  const secrets = await (typeof trajectory === "string" ? secretsOf(ledger, trajectory) : policySecrets(ledger));
  const about = { ...notice.about };
  for (const name of CHOSEN) {
    const id = about[name];
    if (typeof id === "string") about[name] = await inSlices(new Masker(secrets).text(id));
  }
  const hidesLink = notice.type === "fork" && about.trajectory !== trajectory;
  return { ...notice, about, path: hidesLink ? "/review" : notice.path };
}
