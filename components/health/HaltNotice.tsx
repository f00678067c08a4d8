"use client";
import type { ReactNode } from "react";
import type { LostGovernance } from "@/lib/core/records/record.ts";
import type { HaltView } from "@/lib/services/admin/read-health.ts";
import { useViewer } from "../hooks/useViewer.ts";
import { useProposeMotion } from "../motions/useProposeMotion.ts";
import { Button, LinkButton } from "../ui/Button.tsx";
import { Notice } from "../ui/Notice.tsx";

const NAMED = 5;

const ADVICE: Record<HaltView["cause"], string> = {
  rollback:
    "Put the latest database back before anyone makes a motion, or decide again what was lost and ratify a recovery.",
  clock: "If this clock is wrong, set it right. If the ledger's time is wrong, ratify a recovery.",
  damage: "Its operator must put the database back as it was, or restore a backup.",
};

function some(ids: string[]): string {
  return ids.slice(0, NAMED).join(", ") + (ids.length > NAMED ? ` and ${ids.length - NAMED} more` : "");
}

function lostSentence(lost: LostGovernance | undefined): string {
  if (!lost) return "Stops, amendments and erasures may be among what was lost.";
  const parts = [
    lost.agents?.length && `the stop or removal of ${some(lost.agents)}`,
    lost.version && `version ${lost.version} of the policy`,
    lost.erased?.length && `the erasure of ${some(lost.erased)}`,
  ].filter(Boolean);
  return parts.length > 0 ? `Among what was lost: ${parts.join("; ")}.` : "";
}

/** `canPropose` is false for a halt that must wait for another to end. */
export function HaltNotice({ halt, canPropose }: { halt: HaltView; canPropose: boolean }): ReactNode {
  const viewer = useViewer();
  const propose = useProposeMotion();
  const request = { kind: "recovery", title: "Resume the gate", reason: "" } as const;
  const action = halt.recovery ? (
    <LinkButton size="sm" href={`/motions/${halt.recovery}`}>
      Open recovery {halt.recovery}
    </LinkButton>
  ) : (
    canPropose &&
    viewer.can.propose && (
      <Button size="sm" busy={propose.isPending} onClick={() => propose.mutate({ request })}>
        Propose a recovery
      </Button>
    )
  );
  return (
    <Notice banner tone="danger" title="The gate is halted, and admits nothing." action={action}>
      {halt.why} {halt.cause === "rollback" && lostSentence(halt.lost)} {ADVICE[halt.cause]}{" "}
      {propose.error && <span className="text-danger">{propose.error.message}</span>}
    </Notice>
  );
}
