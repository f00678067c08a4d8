import type { Roster } from "../../core/checks/listed.ts";
import type { Governance } from "../../core/governance/state.ts";
import { roleBounds } from "../../core/checks/grants.ts";
import { lapseOf } from "../../core/checks/lapse.ts";
import type { Grant, TrajectoryState } from "../../core/checks/state.ts";
import type { FindingCode } from "../../core/records/decision.ts";
import { defined } from "../../core/records/json.ts";
import type { Scope } from "../../core/records/scope.ts";
import { maskRecord } from "../privacy/mask-record.ts";
import type { Secrets } from "../privacy/collect-secrets.ts";

/** Stands for the id of a grant that a step out of sight made. No id starts with `#`. */
export const HIDDEN = "#hidden";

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
    // One that hangs from a grant out of sight starts a tree of its own.
    const parent = grant.parent && trajectory.grants.get(grant.parent.id);
    children.set(parent, [...(children.get(parent) ?? []), grant]);
  }
  const { revocations } = governance;
  const lapseNow = (grant: Grant): GrantLink["lapse"] => {
    const lapse = lapseOf(grant, { revocations, now, needsUse: true });
    return lapse?.grant === undefined || trajectory.grants.has(lapse.grant)
      ? lapse
      : { code: lapse.code, grant: HIDDEN };
  };
  const below = (parent: Grant | undefined, depth: number): GrantLink[] =>
    (children.get(parent) ?? []).flatMap((grant) => [
      {
        ...linkOf(grant, { trajectory, roster: governance, secrets }),
        ...(grant.parent && !parent && { parent: HIDDEN }),
        depth,
        lapse: lapseNow(grant),
      },
      ...below(grant, depth + 1),
    ]);
  return below(undefined, 0);
}
