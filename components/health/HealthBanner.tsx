"use client";
import Link from "next/link";
import type { ReactNode } from "react";
import type { Fault, LedgerHealth } from "@/lib/services/health/ledger-health.ts";
import { useApi } from "../hooks/useApi.ts";
import { plural } from "../ui/format.ts";
import { Notice } from "../ui/Notice.tsx";

const NAMED = 3;

/** `known` is what verification had found when the page was made. */
export function HealthBanner({ known }: { known: Fault[] }): ReactNode {
  const faults = useApi<LedgerHealth>("/api/dashboard/ledger-health", { live: true }).data?.faults ?? known;
  if (faults.length === 0) return null;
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
      Find out who can write to the database, and restore from a backup.
    </Notice>
  );
}
