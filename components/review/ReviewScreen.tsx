"use client";
import { CircleCheck } from "lucide-react";
import { useQueryState } from "nuqs";
import { type ReactNode, useState } from "react";
import type { Queue } from "@/lib/services/review/read-queue.ts";
import type { Settled } from "@/lib/services/review/settle.ts";
import { useApi } from "../hooks/useApi.ts";
import { BehindNotice } from "../lists/BehindNotice.tsx";
import { Card } from "../ui/Card.tsx";
import { EmptyState } from "../ui/EmptyState.tsx";
import { plural } from "../ui/format.ts";
import { PageHeader } from "../ui/PageHeader.tsx";
import { QueryState } from "../ui/QueryState.tsx";
import { Tabs } from "../ui/Tabs.tsx";
import { OpenQueue } from "./OpenQueue.tsx";
import { QueueFooter, SettledNotice } from "./QueueFooter.tsx";
import { type Draft, SettleDialog } from "./SettleDialog.tsx";
import { SettledList } from "./SettledList.tsx";

function descriptionOf(queue: Queue | undefined): string {
  if (!queue?.groups.length) return "What got through, what was held and what was blocked.";
  const listed = queue.groups.reduce((sum, { open }) => sum + open, 0);
  return `${plural(listed, "finding")} in ${plural(queue.groups.length, "group")}, by rule, agent and target. One disposition settles a group.`;
}

export function ReviewScreen(): ReactNode {
  const [tab, setTab] = useQueryState("tab", { defaultValue: "open" });
  const query = useApi("/api/dashboard/review", { live: true });
  const [draft, setDraft] = useState<Draft>();
  const [settled, setSettled] = useState<Settled & Pick<Draft, "noun" | "kind">>();
  const tabs = [
    { id: "open", label: "Open", count: query.data?.groups.length },
    { id: "settled", label: "Settled" },
  ];
  return (
    <>
      <PageHeader title="Review" description={descriptionOf(query.data)} />
      <Tabs label="Review" tabs={tabs} value={tab} onChange={setTab} />
      {settled && <SettledNotice {...settled} />}
      {tab === "settled" ? (
        <SettledList onDraft={setDraft} />
      ) : (
        <QueryState query={query}>
          {(queue) => (
            <>
              <BehindNotice progress={queue.progress} />
              {queue.groups.length > 0 ? (
                <OpenQueue queue={queue} onDraft={setDraft} />
              ) : (
                <Card>
                  <EmptyState icon={CircleCheck} title="Nothing to review">
                    Realised violations, escalations and blocks appear here as they happen.
                  </EmptyState>
                </Card>
              )}
              <QueueFooter queue={queue} />
            </>
          )}
        </QueryState>
      )}
      <SettleDialog
        draft={draft}
        onClose={() => setDraft(undefined)}
        onSettled={(result, { noun, kind }) => setSettled({ ...result, noun, kind })}
      />
    </>
  );
}
