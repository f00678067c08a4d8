import type { Roster } from "../../core/checks/listed.ts";
import type { Governance } from "../../core/governance/state.ts";
import { roleBounds } from "../../core/checks/grants.ts";
import { lapseOf } from "../../core/checks/lapse.ts";
import type { Grant, TrajectoryState } from "../../core/checks/state.ts";
import type { FindingCode } from "../../core/records/decision.ts";
import { defined } from "../../core/records/json.ts";
import type { Scope } from "../../core/records/scope.ts";
import { maskRecord } from "../privacy/mask-step.ts";
import type { Secrets } from "../privacy/collect-secrets.ts";

/** A grant as a page shows it. */
export interface GrantLink {
  id: string;
  index: number;
  holder: string;
  parent?: string;
  depth: number;
  /** Absent if it inherits. */
  scope?: Scope;
  role?: { name: string; scope: Scope };
  expires?: number;
  uses?: { left: number; of: number };
  /** Why it is not live, and at which link. */
  lapse?: { code: FindingCode; grant?: string };
}

export function linkOf(
  grant: Grant,
  setting: { trajectory: TrajectoryState; roster: Roster; secrets: Secrets },
): GrantLink {
  const { id, index, holder, parent, depth, expires, usesLeft, standIn } = grant;
  const { terms } = maskRecord(setting.secrets, setting.trajectory.steps.get(id)!);
  const [bound] = [...roleBounds(setting.roster, holder), ...roleBounds(setting.roster, standIn)];
  return defined({
    id,
    index,
    holder,
    parent: parent?.id,
    depth,
    scope: terms?.scope,
    role: bound?.role === undefined ? undefined : { name: bound.role, scope: bound.scope },
    expires: Number.isFinite(expires) ? expires : undefined,
    uses: terms?.uses === undefined ? undefined : { left: Math.max(0, usesLeft), of: terms.uses },
  });
}

const MOST_GRANTS = 200;

/** The earliest grants as they stand now, each followed by those made under it. */
export function delegationTree(
  trajectory: TrajectoryState,
  { governance, now, secrets }: { governance: Governance; now: number; secrets: Secrets },
): GrantLink[] {
  const children = new Map<Grant | undefined, Grant[]>();
  for (const grant of [...trajectory.grants.values()].slice(0, MOST_GRANTS)) {
    children.set(grant.parent, [...(children.get(grant.parent) ?? []), grant]);
  }
  const { revocations } = governance;
  const below = (parent: Grant | undefined): GrantLink[] =>
    (children.get(parent) ?? []).flatMap((grant) => [
      {
        ...linkOf(grant, { trajectory, roster: governance, secrets }),
        lapse: lapseOf(grant, { revocations, now, needsUse: true }),
      },
      ...below(grant),
    ]);
  return below(undefined);
}
