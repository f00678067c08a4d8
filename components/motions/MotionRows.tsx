import Link from "next/link";
import type { ReactNode } from "react";
import type { MotionRow } from "@/lib/services/motions/list-motions.ts";
import { AgentText } from "../ui/AgentText.tsx";
import { Badge } from "../ui/Badge.tsx";
import { ROW_LINK } from "../ui/Table.tsx";
import { Time } from "../ui/Time.tsx";
import { KIND_LOOKS, StatusBadge } from "./looks.tsx";
import { DirectionBadge } from "./Meaning.tsx";

export function MotionRows({ rows }: { rows: MotionRow[] }): ReactNode {
  return (
    <ul className="divide-y">
      {rows.map((row) => (
        <Row key={row.id} row={row} />
      ))}
    </ul>
  );
}

function Row({
  row: { id, kind, status, lapsed, title, proposer, time, direction, progress },
}: {
  row: MotionRow;
}): ReactNode {
  const { label, icon: Icon } = KIND_LOOKS[kind];
  return (
    <li className="relative flex items-start gap-3 px-4 py-2.5 hover:bg-subtle">
      <Icon className="mt-0.5 size-4 shrink-0 text-muted" />
      <div className="flex min-w-0 flex-1 gap-x-4 gap-y-1.5 max-sm:flex-col sm:items-center">
        <div className="min-w-0 flex-1">
          <Link href={`/motions/${id}`} prefetch={false} className={ROW_LINK}>
            <AgentText text={title} inline className="max-sm:whitespace-normal!" />
          </Link>
          <p className="text-xs wrap-anywhere text-muted">
            {label} {id} · <bdi>{proposer}</bdi> · <Time value={time} format="relative" />
            {progress?.expires && (
              <>
                {" "}
                · expires <Time value={progress.expires} format="relative" />
              </>
            )}
          </p>
        </div>
        <div className="flex flex-wrap items-center gap-2">
          {progress && !progress.expires && <Badge tone="danger">Stop in force</Badge>}
          {kind !== "exception" && <DirectionBadge direction={direction} kind={kind} />}
          <span className="text-xs text-muted tabular-nums sm:w-26 sm:text-right">
            {progress ? (
              `${progress.approvals} of ${progress.needed} approved`
            ) : (
              <StatusBadge status={status} lapsed={lapsed} />
            )}
          </span>
        </div>
      </div>
    </li>
  );
}
