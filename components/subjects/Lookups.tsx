"use client";
import { type ReactNode, useState } from "react";
import { useApi } from "../hooks/useApi.ts";
import { useViewer } from "../hooks/useViewer.ts";
import { AgentText } from "../ui/AgentText.tsx";
import { Card } from "../ui/Card.tsx";
import { cardPaging } from "../ui/Paging.tsx";
import { QueryState } from "../ui/QueryState.tsx";
import { Time } from "../ui/Time.tsx";

export function Lookups(): ReactNode {
  const { limits } = useViewer();
  const [before, setBefore] = useState<number>();
  const query = useApi("/api/dashboard/subjects/lookups", { query: { before }, keepPrevious: true });
  const paging = cardPaging({ isFirstPage: before === undefined, older: query.data?.next, onPage: setBefore });
  return (
    <Card flush title={limits ? "Your latest look-ups and exports" : "Look-ups and exports"} actions={paging}>
      <QueryState query={query}>
        {({ rows }) => (
          <ul className="divide-y">
            {rows.length === 0 && <li className="p-4 text-muted">None so far.</li>}
            {rows.map(({ index, time, by, kind, subject, reason }) => (
              <li key={index} className="flex flex-wrap items-baseline gap-x-4 px-4 py-2">
                <div className="min-w-0 flex-1 basis-64">
                  <bdi className="font-medium wrap-anywhere">{by}</bdi> {kind === "export" ? "exported" : "looked up"}{" "}
                  {subject ? (
                    <>
                      subject <span className="font-mono text-xs">{subject.slice(0, 8)}</span>
                    </>
                  ) : (
                    "a subject, and found none"
                  )}
                  {reason && <AgentText text={reason} className="text-muted" />}
                </div>
                <div className="text-xs text-muted">
                  <Time value={time} format="relative" /> · record {index}
                </div>
              </li>
            ))}
          </ul>
        )}
      </QueryState>
    </Card>
  );
}
