"use client";
import Link from "next/link";
import type { ReactNode } from "react";
import type { Overview } from "@/lib/services/review/read-overview.ts";
import { useApi } from "../hooks/useApi.ts";
import { LinkButton } from "../ui/Button.tsx";
import { Card } from "../ui/Card.tsx";
import { plural } from "../ui/format.ts";
import { Hash } from "../ui/Hash.tsx";
import { Time } from "../ui/Time.tsx";

function StoredRows(): ReactNode {
  const health = useApi("/api/dashboard/ledger-health", { live: true }).data;
  if (health?.status === "altered") return `${plural(health.faults.length, "record")} altered`;
  if (health?.status === "halted") return "In doubt: the gate is halted";
  if (!health?.lastWalk) return "Being checked";
  return (
    <>
      All sound at <Time value={health.lastWalk.finishedAt} />
    </>
  );
}

export function LedgerCard({
  ledger: { size, steps, root, time, version },
}: {
  ledger: Overview["ledger"];
}): ReactNode {
  const evidence = (
    <LinkButton size="sm" href="/evidence">
      Export or verify
    </LinkButton>
  );
  return (
    <Card level={3} title="Ledger" description="All of it, whatever the period." actions={evidence}>
      <dl className="grid grid-cols-[auto_minmax(0,1fr)] items-center gap-x-6 gap-y-1 [&>dt]:text-muted">
        <dt>Size</dt>
        <dd>
          {plural(size, "record")}, with{" "}
          <Link href="/steps" className="link">
            {plural(steps, "step")}
          </Link>
        </dd>
        <dt>Checkpoint</dt>
        <dd className="flex flex-wrap items-center gap-x-2">
          <Hash value={root} label="root hash" />
          <a href="/checkpoint" className="link">
            Signed note
          </a>
        </dd>
        <dt>Stored rows</dt>
        <dd>
          <StoredRows />
        </dd>
        <dt>Latest record</dt>
        <dd>
          <Time value={time} />
        </dd>
        <dt>Policy</dt>
        <dd>
          <Link href="/policy" className="link">
            Version {version}
          </Link>
        </dd>
      </dl>
    </Card>
  );
}
