"use client";
import Link from "next/link";
import type { ReactNode } from "react";
import type { Fault } from "@/lib/ledger/integrity/damage.ts";
import type { GateHealth } from "@/lib/services/admin/read-health.ts";
import { useApi } from "../hooks/useApi.ts";
import { plural } from "../ui/format.ts";
import { Notice } from "../ui/Notice.tsx";
import { HaltNotice } from "./HaltNotice.tsx";

const NAMED = 3;

/** `known` is how things stood when the page was made. */
export function HealthBanner({ known }: { known: GateHealth }): ReactNode {
  const { halts, faults, cannotRecord } = useApi("/api/dashboard/ledger-health", { live: true }).data ?? known;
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
      {faults.length > 0 && <AlteredNotice faults={faults} />}
    </>
  );
}

function AlteredNotice({ faults }: { faults: Fault[] }): ReactNode {
  return (
    <Notice banner tone="danger" title="The stored ledger was altered.">
      {faults.slice(0, NAMED).map(({ index, problem }) => (
        <span key={index}>
          <Link href={`/steps/${index}`} prefetch={false} className="link">
            Record {index}
          </Link>{" "}
          {problem}.{" "}
        </span>
      ))}
      {faults.length > NAMED && `The server's log names ${plural(faults.length - NAMED, "other")}. `}
      The gate refuses the trajectories that this casts doubt on. Find out who can write to the database, and restore
      from a backup.
    </Notice>
  );
}
