"use client";
import { Pencil } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { spelled } from "@/lib/authoring/meaning/change.ts";
import type { RetentionView } from "@/lib/services/retention/read-retention.ts";
import { ProposeButton } from "../authority/ProposeButton.tsx";
import { useApi } from "../hooks/useApi.ts";
import { useViewer } from "../hooks/useViewer.ts";
import { Card } from "../ui/Card.tsx";
import { PageHeader } from "../ui/PageHeader.tsx";
import { QueryState } from "../ui/QueryState.tsx";
import { Stat, StatGrid } from "../ui/Stat.tsx";
import { Time } from "../ui/Time.tsx";
import { Holds } from "./Holds.tsx";
import { PlaceHold } from "./PlaceHold.tsx";
import { TermsDialog } from "./TermsDialog.tsx";

interface RowsProps<Row> {
  rows: Row[];
  empty: string;
  children: (row: Row) => ReactNode;
}

function Rows<Row extends { trajectory: string }>({ rows, empty, children }: RowsProps<Row>): ReactNode {
  if (rows.length === 0) return <p className="px-4 py-6 text-center text-muted">{empty}</p>;
  return (
    <ul className="divide-y">
      {rows.map((row, place) => (
        <li key={place} className="flex min-h-10 items-center gap-4 px-4 py-1.5">
          <Link
            href={`/trajectories/${encodeURIComponent(row.trajectory)}`}
            prefetch={false}
            className="link min-w-0 truncate font-mono text-xs/6"
          >
            {row.trajectory}
          </Link>
          <span className="ml-auto shrink-0 text-muted">{children(row)}</span>
        </li>
      ))}
    </ul>
  );
}

function Contents({ view }: { view: RetentionView }): ReactNode {
  const { terms, jump, confirmed, due, erased, totals, holds, moreHolds } = view;
  const { min, max } = terms;
  const nothing = useViewer().limits ? "Nothing that you can see" : "Nothing";
  return (
    <>
      <StatGrid>
        <Stat
          label="Erased after"
          value={max ? spelled(max) : "Never"}
          tone={max && jump ? "warning" : "neutral"}
          hint={max ? (jump ? "Paused until the date is confirmed" : "From the last step") : "Only a motion erases"}
        />
        <Stat
          label="Kept at least"
          value={min ? spelled(min) : "No minimum"}
          hint={min ? "No motion erases before that" : "A motion erases at any age"}
        />
        {totals && <Stat label="Erased by retention" value={totals.byRetention} hint="Trajectories, in all" />}
        {totals && <Stat label="Erased by motions" value={totals.byMotion} hint="Trajectories, in all" />}
      </StatGrid>
      <Holds holds={holds} more={moreHolds} />
      <div className="grid grid-cols-1 items-start gap-4 lg:grid-cols-2">
        <Card
          flush
          title="Due next"
          description="A new step or a hold puts it off."
          footer={
            confirmed && (
              <>
                <bdi>{confirmed.name}</bdi> last confirmed the date on <Time value={confirmed.time} format="minute" />.
              </>
            )
          }
        >
          <Rows
            rows={due}
            empty={max ? `${nothing} is waiting to be erased.` : "The policy sets no limit, so nothing falls due."}
          >
            {({ time }) => <Time value={time} format="minute" />}
          </Rows>
        </Card>
        <Card flush title="Lately erased" description="The content is gone, and the records remain.">
          <Rows rows={erased} empty={`${nothing} has been erased.`}>
            {({ motion, time }) => (
              <>
                by{" "}
                {motion ? (
                  <Link href={`/motions/${motion}`} className="link">
                    motion {motion}
                  </Link>
                ) : (
                  "retention"
                )}
                , <Time value={time} format="relative" />
              </>
            )}
          </Rows>
        </Card>
      </div>
    </>
  );
}

export function RetentionPage(): ReactNode {
  const query = useApi("/api/dashboard/retention", { live: true });
  const { data } = query;
  const actions = data && (
    <>
      <PlaceHold />
      <ProposeButton
        icon={Pencil}
        dialog={(close) => <TermsDialog terms={data.terms} version={data.version} onClose={close} />}
      >
        Change the terms
      </ProposeButton>
    </>
  );
  return (
    <>
      <PageHeader
        title="Retention"
        description="How long trajectories keep their content, and what is held back from erasure."
        actions={actions}
      />
      <QueryState query={query}>{(view) => <Contents view={view} />}</QueryState>
    </>
  );
}
