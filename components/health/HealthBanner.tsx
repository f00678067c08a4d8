"use client";
import Link from "next/link";
import type { ReactNode } from "react";
import type { LostGovernance } from "@/lib/core/records/record.ts";
import type { Fault } from "@/lib/ledger/integrity/damage.ts";
import type { GateHealth, HaltView } from "@/lib/services/admin/read-health.ts";
import { useApi } from "../hooks/useApi.ts";
import { useViewer } from "../hooks/useViewer.ts";
import { useProposeMotion } from "../motions/useProposeMotion.ts";
import { ClockNotice } from "../retention/ClockNotice.tsx";
import { Button, LinkButton } from "../ui/Button.tsx";
import { plural } from "../ui/format.ts";
import { Notice } from "../ui/Notice.tsx";

const MOST_IDS = 5;

const ADVICE: Record<HaltView["cause"], string> = {
  rollback:
    "Put the latest database back before anyone makes a motion, or decide again what was lost and ratify a recovery.",
  clock: "If this clock is wrong, set it right. If the ledger's time is wrong, ratify a recovery.",
  damage: "Its operator must put the database back as it was, or restore a backup.",
};

function listFirstIds(ids: string[]): string {
  return ids.slice(0, MOST_IDS).join(", ") + (ids.length > MOST_IDS ? ` and ${ids.length - MOST_IDS} more` : "");
}

function lostSentence(lost: LostGovernance | undefined): string {
  if (!lost) return "Stops, amendments and erasures may be among what was lost.";
  const parts = [
    lost.agents?.length && `the stop or removal of ${listFirstIds(lost.agents)}`,
    lost.enrolled?.length && `the end or new credential of ${listFirstIds(lost.enrolled)}`,
    lost.version && `version ${lost.version} of the policy`,
  ].filter(Boolean);
  return [
    parts.length > 0 && `Among what was lost: ${parts.join("; ")}.`,
    lost.partial && "Stops and amendments may be among what was lost.",
    lost.erased?.length && `The erasure of ${listFirstIds(lost.erased)} was lost, and has been made again.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** `canPropose` is false for a halt that must wait for another to end. */
function HaltNotice({ halt, canPropose }: { halt: HaltView; canPropose: boolean }): ReactNode {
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

const MOST_FAULTS = 3;

/** `known` is how things stood when the page was made. */
export function HealthBanner({ known }: { known: GateHealth }): ReactNode {
  const { halts, faults, cannotRecord, jump } = useApi("/api/dashboard/ledger-health", { live: true }).data ?? known;
  return (
    <>
      {halts.map((halt, place) => (
        <HaltNotice key={halt.cause} halt={halt} canPropose={place === 0 && halt.cause !== "damage"} />
      ))}
      {cannotRecord && (
        <Notice banner tone="danger" title="The latest write failed.">
          {cannotRecord}
        </Notice>
      )}
      {jump && <ClockNotice jump={jump} />}
      {faults.length > 0 && <AlteredNotice faults={faults} />}
    </>
  );
}

function AlteredNotice({ faults }: { faults: Fault[] }): ReactNode {
  return (
    <Notice banner tone="danger" title="The stored ledger was altered.">
      {faults.slice(0, MOST_FAULTS).map(({ index, problem }) => (
        <span key={index}>
          <Link href={`/steps/${index}`} prefetch={false} className="link">
            Record {index}
          </Link>{" "}
          {problem}.{" "}
        </span>
      ))}
      {faults.length > MOST_FAULTS && `The server's log names ${plural(faults.length - MOST_FAULTS, "other")}. `}
      The gate refuses the trajectories that this casts doubt on. Find out who can write to the database, and restore
      from a backup.
    </Notice>
  );
}
