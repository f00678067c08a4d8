import { own } from "../../core/records/json.ts";
import { personAt } from "../../core/records/people.ts";
import type { Access, Policy } from "../../core/records/policy.ts";
import { type Limits, limitsOf } from "../../ledger/sight/limits.ts";

export type Permission = "view" | "review" | "subjects" | "export" | "propose" | "answer" | "vote";

/** A person as the policy in force describes them. It is plain data, and is sent to the browser. */
export interface Viewer {
  id: string;
  name: string;
  authority: boolean;
  /** Their entry under `people`. An authority needs none. */
  access: Access | undefined;
  can: Record<Permission, boolean>;
  /** For telling them so. Absent if they see everything. */
  limits?: Limits;
}

/** One sentence for each permission, to tell somebody who lacks it. */
export const WHO_MAY: Record<Permission, string> = {
  view: "Only people that the policy lists can see the dashboard.",
  review: "Only reviewers and authorities can settle findings and reveal labelled values.",
  subjects: "Only reviewers and authorities can look a person up and export their data.",
  export: "Only auditors and authorities can export evidence.",
  propose: "Only reviewers and authorities can propose motions.",
  answer: "Only authorities vote. Approvers and agents' owners answer requests, once the policy lists a key of theirs.",
  vote: "Only authorities can vote.",
};

export const NEEDS_FULL_SIGHT = "Only people who are not limited to teams or to a period can open this.";

/** Undefined for somebody who is not listed, or whose end date has come. */
export function viewerIn(policy: Policy, id: string, now: number): Viewer | undefined {
  const asAuthority = own(policy.authorities, id);
  const asPerson = personAt(policy, id, now);
  if (!asAuthority && !asPerson) return undefined;
  const authority = asAuthority !== undefined;
  const access = asPerson?.access;
  const reviews = authority || access === "reviewer" || access === "approver";
  // Which requests they may answer depends on the rule and on whose agent asks. Counting the vote decides that.
  const signs = authority || (asPerson?.keys ?? []).length > 0;
  return {
    id,
    name: asAuthority?.name || asPerson?.name || id,
    authority,
    access,
    limits: limitsOf(policy, id),
    can: {
      view: true,
      review: reviews,
      subjects: reviews,
      export: authority || access === "auditor",
      propose: reviews,
      answer: signs,
      vote: authority,
    },
  };
}

/** Everyone who may sign in, authorities first. */
export function viewersIn(policy: Policy, now: number): Viewer[] {
  const ids = new Set([...Object.keys(policy.authorities ?? {}), ...Object.keys(policy.people ?? {})]);
  return [...ids].flatMap((id) => viewerIn(policy, id, now) ?? []);
}

export function titleOf({ authority, access }: Pick<Viewer, "authority" | "access">): string {
  return authority
    ? "Authority"
    : { viewer: "Viewer", reviewer: "Reviewer", approver: "Approver", auditor: "Auditor" }[access ?? "viewer"];
}
