import type { Cited } from "../policy/cel/values.ts";
import { escapeGlob } from "../policy/glob/glob.ts";
import { hasHappened, isAdmitted } from "../records/decision.ts";
import type { Proof, Touched } from "../records/effect.ts";
import type { StepRecord } from "../records/record.ts";
import { VERBS } from "../records/scope.ts";
import type { TrajectoryState } from "./state.ts";

/** Notes what takes the force from a result: a failure, or changes that were refused. */
export function applySetback({ steps, failures, appliedAt }: TrajectoryState, step: StepRecord): void {
  const subject = steps.get(step.terms?.of ?? "");
  if (subject?.agent !== step.agent) return;
  if (step.effect.type === "changes") {
    appliedAt.set(subject.id, hasHappened(step) && !step.effect.discarded ? step.index : Infinity);
  } else if (step.terms?.ok === false && isAdmitted(step)) {
    failures.set(`step ${subject.id}`, Infinity);
    failures.set(`action ${subject.action}`, step.index);
    for (const entry of subject.effect.run ?? []) failures.set(`run ${entry}`, step.index);
  }
}

/** A wildcard says what a step may have touched. It proves only the folder that it lies in. */
function certain(entry: string): string[] {
  if (!/[*?]/.test(entry.replace(/\\./gs, ""))) return [entry];
  return entry.endsWith("/**") ? [escapeGlob(entry), escapeGlob(entry.slice(0, -3))] : [escapeGlob(entry)];
}

function viewOf(ok: boolean, agent: string, parts: (Touched | undefined)[]): Cited {
  const view: Cited = { ok, agent };
  for (const verb of VERBS) view[verb] = parts.flatMap((part) => part?.[verb] ?? []).flatMap(certain);
  return view;
}

/** The ways in which a result can prove a `needs`. Each is a list of views, which must all meet it. */
export function proofsOf(trajectory: TrajectoryState, result: StepRecord, agent: string): Cited[][] {
  const subject = trajectory.steps.get(result.terms?.of ?? "");
  // While changes wait, an adapter reports a failure that is not the command's own.
  if (!subject || (trajectory.appliedAt.get(subject.id) ?? 0) > result.index) return [];
  const { effect } = subject;
  const ok = result.terms?.ok;
  const { passed, failed, ran, reached }: Proof = effect.proves ?? { passed: effect, failed: effect, ran: effect };
  // A `needs` that holds for either outcome asks only that something ran.
  const started = ok === undefined ? [ran] : ok ? [ran, reached, passed] : [ran, failed];
  const whatever = [viewOf(true, agent, started), viewOf(false, agent, started)];
  if (ok === false) return [[viewOf(false, agent, [failed])], whatever];

  const hasFailedSince = (key: string): boolean => (trajectory.failures.get(key) ?? -1) > result.index;
  if (!ok || hasFailedSince(`step ${subject.id}`) || hasFailedSince(`action ${subject.action}`)) return [whatever];
  const run = passed?.run?.filter((entry) => !hasFailedSince(`run ${entry}`));
  return [[viewOf(true, agent, [{ ...passed, run }])], whatever];
}
