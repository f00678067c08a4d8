"use client";
import { type ReactNode, useState } from "react";
import { useApi } from "../hooks/useApi.ts";
import { Button } from "../ui/Button.tsx";
import { Card } from "../ui/Card.tsx";
import { QueryState } from "../ui/QueryState.tsx";
import { ExportsTable } from "./ExportsTable.tsx";

export function PastExports({ live }: { live: number | false }): ReactNode {
  const [before, setBefore] = useState<number>();
  const page = useApi("/api/dashboard/evidence/exports", { query: { before }, live, keepPrevious: true });
  const next = page.data?.next;
  const paging = (before !== undefined || next !== undefined) && (
    <>
      <Button size="sm" disabled={before === undefined} onClick={() => setBefore(undefined)}>
        Newest
      </Button>
      <Button size="sm" disabled={next === undefined} onClick={() => setBefore(next)}>
        Older
      </Button>
    </>
  );
  return (
    <Card title="Past exports" actions={paging} flush>
      <QueryState query={page}>
        {({ rows }) =>
          rows.length > 0 ? (
            <ExportsTable rows={rows} />
          ) : (
            <p className="p-4 text-muted">Nothing has been exported yet.</p>
          )
        }
      </QueryState>
    </Card>
  );
}
