import { existsSync, readFileSync } from "node:fs";
import type { Ledger } from "../../ledger/ledger.ts";
import { verifierKeyOf } from "../../ledger/open.ts";
import { charterOf } from "../../services/admin/founding/advance-ceremony.ts";
import type { Ceremony, FounderState } from "../../services/admin/founding/store-ceremony.ts";
import { type Charter, foundingDigest } from "../../services/admin/founding/digest-founding.ts";
import type { Plan } from "../../services/admin/founding/check-plan.ts";
import { starterFile } from "../../services/policy/read-starter.ts";
import type { Settings } from "../runtime.ts";
import { foundingLink } from "./links.ts";

export interface FounderView {
  id: string;
  name: string;
  key?: string;
  hasConfirmed: boolean;
  /** Whether the bearer of this link may enrol and confirm for them. */
  isMine: boolean;
  /** For the organiser to send. */
  link?: string;
}

export interface FoundingView {
  isOrganiser: boolean;
  plan?: Plan;
  /** A policy to start from, until there is a plan. */
  starter?: string;
  founders: FounderView[];
  charter?: Charter;
  founded?: { digest: string; verifierKey: string };
  /** `/invite/TOKEN`, in the one answer that made it. */
  invite?: string;
}

/** Without its opening comment, which is about the command line, and without its quorum, which the form sets. */
function starterPolicy(): string {
  const path = starterFile();
  const paragraphs = existsSync(path) ? readFileSync(path, "utf8").split(/\r?\n\r?\n/) : [];
  const kept = paragraphs.filter((paragraph) => !/^ratification:/m.test(paragraph));
  return kept.join("\n\n").replace(/^(?:#.*\r?\n)+/, "");
}

export function viewOf(
  { settings, ledger, gate }: { settings: Settings; ledger: Ledger | undefined; gate: string },
  ceremony: Ceremony | undefined,
  bearer: FounderState | "organiser",
): FoundingView {
  const isOrganiser = bearer === "organiser";
  if (!ceremony) return { isOrganiser, starter: starterPolicy(), founders: [] };
  const charter = charterOf(ceremony, gate);
  const digest = charter && foundingDigest(charter);
  const founders = ceremony.seats.map((seat) => ({
    id: seat.id,
    name: seat.name,
    key: seat.key,
    hasConfirmed: digest !== undefined && seat.confirmed === digest,
    isMine: isOrganiser || bearer.id === seat.id,
    link: isOrganiser ? foundingLink(settings, seat) : undefined,
  }));
  const governance = ledger?.head.governance;
  const founded = governance && { digest: governance.ledger, verifierKey: verifierKeyOf(governance) };
  return { isOrganiser, plan: ceremony.plan, founders, charter, founded };
}
