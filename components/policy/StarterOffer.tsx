"use client";
import type { ReactNode } from "react";
import { useApi } from "../hooks/useApi.ts";
import { useViewer } from "../hooks/useViewer.ts";
import { LinkButton } from "../ui/Button.tsx";
import { Notice } from "../ui/Notice.tsx";

/** Shown only on a ledger that still has rules of the earlier starter policy. */
export function StarterOffer(): ReactNode {
  const offer = useApi("/api/dashboard/policy/starter", { live: 30_000 }).data?.offer;
  const { can } = useViewer();
  if (!offer) return null;
  const { motion, leftAlone } = offer;
  const action = motion ? (
    <LinkButton href={`/motions/${motion}`}>Open motion {motion}</LinkButton>
  ) : (
    can.propose && <LinkButton href="/motions/new?starter=1">Review the draft</LinkButton>
  );
  return (
    <Notice title="There is a newer starter policy" action={action}>
      <p>
        It asks less about ordinary work, and catches more that does harm, such as discarding uncommitted changes.{" "}
        {motion ? "An open" : "A drafted"} amendment brings it in. That keeps your people, agents and own rules, and
        nothing changes without a vote.
      </p>
      {leftAlone.length > 0 && (
        <p className="mt-1">
          Left alone, because your team changed or removed them:{" "}
          <span className="font-mono text-xs text-ink">{leftAlone.join(", ")}</span>
        </p>
      )}
    </Notice>
  );
}
