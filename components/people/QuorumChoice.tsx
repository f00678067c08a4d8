"use client";
import type { ReactNode } from "react";
import { listed } from "@/lib/authoring/meaning/change.ts";
import { onlyRemovesAuthority } from "@/lib/core/governance/removal.ts";
import { type Policy, ratificationOf } from "@/lib/core/records/policy.ts";
import { nameOf } from "@/lib/services/people/names.ts";
import type { Amendment } from "../authority/changes.ts";
import { useViewer } from "../hooks/useViewer.ts";
import { Notice } from "../ui/Notice.tsx";
import type { Remedy } from "./drafts.ts";

interface QuorumChoiceProps {
  policy: Policy;
  leaver: string;
  remedies: Remedy[];
  chosen: number;
  onChoose: (at: number) => void;
  motion: Amendment | undefined;
}

/** Says so if the motion cannot pass without the vote of the authority who goes, and what to do then. */
function LeaverMustSign({ policy, leaver, motion }: QuorumChoiceProps): ReactNode {
  const viewer = useViewer();
  const { quorum, selfApproval } = ratificationOf(policy);
  const all = Object.entries(policy.authorities ?? {}).flatMap(([id, { keys }]) => (keys.length > 0 ? [id] : []));
  const countsOwn = selfApproval || onlyRemovesAuthority(policy, motion?.patch ?? {});
  const voters = all.filter((id) => countsOwn || id !== viewer.id);
  if (!motion || !voters.includes(leaver) || voters.length > quorum) return null;
  const name = nameOf(policy, leaver);
  return (
    <Notice title={`${listed(voters.map((id) => nameOf(policy, id)))} must sign this.`}>
      {voters.length < all.length
        ? `Your own vote counts only on a removal that keeps the quorums. If ${name} cannot sign, propose that, have a reviewer propose this, or first add another authority.`
        : `It cannot pass without ${name}, so do it before they go.`}
    </Notice>
  );
}

/** What an authority's going does to the quorum. */
export function QuorumChoice(props: QuorumChoiceProps): ReactNode {
  const { policy, leaver, remedies, chosen, onChoose } = props;
  return (
    <>
      {remedies.length > 0 && (
        <fieldset className="flex flex-col gap-2 rounded-lg border border-warning/25 bg-warning-soft px-3 py-2.5">
          <legend className="float-left font-medium">
            Without {nameOf(policy, leaver)}, too few authorities are left for today&apos;s quorum.
          </legend>
          {remedies.map(({ sentence }, at) => (
            <label key={sentence} className="flex items-start gap-2">
              <input
                type="radio"
                name="remedy"
                className="mt-1 shrink-0 accent-accent"
                checked={at === chosen}
                onChange={() => onChoose(at)}
              />
              {sentence}
            </label>
          ))}
          <p className="text-xs text-muted">To keep it as it is, cancel, and add another authority first.</p>
        </fieldset>
      )}
      <LeaverMustSign {...props} />
    </>
  );
}
