import { entriesBehind, type Judged } from "../../core/checks/entries-behind.ts";
import { hasHappened } from "../../core/records/decision.ts";
import type { MotionStatus } from "../../core/records/motion.ts";
import type { StepRecord } from "../../core/records/record.ts";
import type { Secrets } from "../privacy/collect-secrets.ts";
import { maskRecord } from "../privacy/mask-record.ts";

const MOST_FILES = 200;

export interface ChangedFile {
  path: string;
  change: "deleted" | "changed" | "created";
  /** A finding is about it. */
  isObjectedTo: boolean;
}

/** Only what the ledger shows. It holds an admission, and a failure to apply, but no proof that a file was written. */
export type ChangesFate =
  "unchanged" | "admitted" | "observed" | "failed" | "discarded" | "blocked" | "waiting" | "approved" | "unapproved";

export interface Measurement {
  index: number;
  fate: ChangesFate;
  motion?: string;
  files: ChangedFile[];
  /** How many changed paths `files` leaves out. */
  more: number;
  opened: string[];
  /** The newest step about the same changes, if that is another. */
  later?: number;
}

export type Confinement =
  /** `partly`: some of it could not be read. `outside`: it asked not to be confined. */
  | { judged: "text" | "partly" | "outside" }
  | { judged: "confined"; command: number; hasRun: boolean; measurement?: Measurement };

interface Context {
  /** The whole trajectory. */
  steps: readonly StepRecord[];
  secrets: Secrets;
  rulesOf: (step: StepRecord) => Omit<Judged, "step">;
  statusOf: (motion: string) => MotionStatus | undefined;
}

/** How a command was judged, for its own step or one that reports its changes. */
export function confinementOf(step: StepRecord, context: Context): Confinement | undefined {
  const { type, confined, uncertain = [] } = step.effect;
  if (type === "shell" && !confined) {
    return { judged: uncertain.includes("outside_confinement") ? "outside" : uncertain.length > 0 ? "partly" : "text" };
  }
  if (type !== "shell" && type !== "changes") return undefined;
  const command = type === "shell" ? step : context.steps.find(({ id }) => id === step.terms?.of);
  if (!command?.effect.confined || command.agent !== step.agent || command.index > step.index) return undefined;
  const hasRun = hasHappened(command);
  if (!hasRun) return type === "shell" ? { judged: "confined", command: command.index, hasRun } : undefined;
  const newest = reportsOn(command, "changes", context).at(-1);
  const shown = type === "changes" ? step : newest;
  const measurement = shown && {
    ...measurementOf(shown, context),
    ...(newest?.index !== shown.index && { later: newest?.index }),
  };
  return { judged: "confined", command: command.index, hasRun, measurement };
}

function reportsOn(subject: StepRecord, type: "changes" | "result", { steps }: Context): StepRecord[] {
  return steps.filter(
    ({ index, agent, effect, terms }) =>
      index > subject.index && agent === subject.agent && effect.type === type && terms?.of === subject.id,
  );
}

function measurementOf(step: StepRecord, context: Context): Measurement {
  const { effect, findings = [] } = step;
  const masked = maskRecord(context.secrets, step).effect;
  const judged = { step, ...context.rulesOf(step) };
  const behind = findings.flatMap((finding) => entriesBehind(finding, judged));
  const [created, named] = [new Set(effect.creates), new Set(behind.map(({ verb, entry }) => `${verb} ${entry}`))];
  const files = (["delete", "write"] as const)
    .flatMap((verb) =>
      (effect[verb] ?? []).map((entry, place): ChangedFile => ({
        path: plainPath(masked[verb]![place]!),
        change: verb === "delete" ? "deleted" : created.has(entry) ? "created" : "changed",
        isObjectedTo: named.has(`${verb} ${entry}`),
      })),
    )
    .toSorted((first, second) => rankOf(first) - rankOf(second));
  const unlisted = Object.values(effect.unlisted ?? {}).reduce((sum, count) => sum + count, 0);
  return {
    index: step.index,
    fate: fateOf(step, context),
    motion: step.motion,
    files: files.slice(0, MOST_FILES),
    more: Math.max(files.length - MOST_FILES, 0) + unlisted,
    opened: (masked.opened ?? []).slice(0, MOST_FILES).map(plainPath),
  };
}

/** What a reviewer needs most comes before the cut. */
function rankOf({ isObjectedTo, change }: ChangedFile): number {
  return isObjectedTo ? 0 : { deleted: 1, changed: 2, created: 3 }[change];
}

function plainPath(entry: string): string {
  return entry.replaceAll(/\\(.)/gs, "$1");
}

function fateOf(step: StepRecord, context: Context): ChangesFate {
  const { effect, verdict, motion } = step;
  if (effect.discarded) return "discarded";
  if (!effect.write && !effect.delete) return "unchanged";
  if (hasHappened(step)) {
    if (reportsOn(step, "result", context).some(({ terms }) => terms?.ok === false)) return "failed";
    return verdict === "admit" ? "admitted" : "observed";
  }
  if (motion === undefined) return "blocked";
  const status = context.statusOf(motion);
  return status === "open" ? "waiting" : status === "ratified" ? "approved" : "unapproved";
}
