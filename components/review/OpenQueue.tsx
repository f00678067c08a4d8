"use client";
import { ArrowLeft } from "lucide-react";
import { useQueryStates } from "nuqs";
import { type ReactNode, useEffect, useState } from "react";
import type { Queue, ReviewGroup } from "@/lib/services/review/read-queue.ts";
import { TEXT } from "../hooks/url-state.tsx";
import { useApi } from "../hooks/useApi.ts";
import { useListKeys } from "../hooks/useListKeys.ts";
import { ROW, WindowedList } from "../lists/WindowedList.tsx";
import { AgentText } from "../ui/AgentText.tsx";
import { Button } from "../ui/Button.tsx";
import { formatCount } from "../ui/format.ts";
import { QueryState } from "../ui/QueryState.tsx";
import { GroupPane } from "./GroupPane.tsx";
import type { Draft } from "./SettleDialog.tsx";
import { causeOf, inStableOrder, KINDS, positionOf } from "./words.ts";

const HEADING_TONES = { fork: "text-danger", realised: "text-danger", escalation: "text-warning", block: "text-muted" };

interface GroupListProps {
  groups: ReviewGroup[];
  open: Queue["open"];
  selected: number;
  onSelect: (position: number) => void;
}

function GroupList({ groups, open, selected, onSelect }: GroupListProps): ReactNode {
  return (
    <WindowedList
      label="Groups"
      rows={groups}
      keyOf={({ id }) => id}
      selected={selected}
      className="min-h-0 flex-[1_1_0]"
    >
      {(group, position) => (
        <>
          {groups[position - 1]?.kind !== group.kind && (
            <h2
              className={`flex justify-between border-b bg-subtle px-4 py-1.5 text-xs font-semibold ${HEADING_TONES[group.kind]}`}
            >
              {KINDS[group.kind].heading} <span className="tabular-nums">{formatCount(open[group.kind])}</span>
            </h2>
          )}
          <button
            type="button"
            aria-current={position === selected}
            onClick={({ currentTarget, detail }) => {
              // After a mouse click, Enter should open a step, not press this again.
              if (detail > 0) currentTarget.blur();
              onSelect(position);
            }}
            className={`${ROW} flex w-full cursor-pointer items-center gap-3 px-4 py-1.5 text-left`}
          >
            <span className="min-w-0 flex-1">
              <span className="block truncate font-medium">{causeOf(group)}</span>
              <AgentText
                inline
                text={[group.agent, group.target].filter(Boolean).join(" · ")}
                className="text-xs text-muted"
              />
            </span>
            <span className="font-medium tabular-nums">{formatCount(group.open)}</span>
          </button>
        </>
      )}
    </WindowedList>
  );
}

const PANEL = "flex min-w-0 flex-col overflow-clip rounded-lg border bg-surface shadow-card";

/** Loaded once and not polled, so that a reviewer settles only the steps that they were shown. */
function SelectedGroup({ group, onDraft }: { group: ReviewGroup; onDraft: (draft: Draft) => void }): ReactNode {
  const view = useApi("/api/dashboard/review/groups/[id]", { params: { id: group.id }, once: true });
  const { refetch } = view;
  const hasShrunk = view.data !== undefined && group.open < view.data.open;
  useEffect(() => {
    if (hasShrunk) void refetch();
  }, [hasShrunk, refetch]);
  return (
    <QueryState query={view}>
      {(data) => (
        <GroupPane group={data} arrived={group.open - data.open} onRefresh={() => refetch()} onDraft={onDraft} />
      )}
    </QueryState>
  );
}

export function OpenQueue({ queue, onDraft }: { queue: Queue; onDraft: (draft: Draft) => void }): ReactNode {
  const [{ group: id, kind }, setParams] = useQueryStates({ group: TEXT, kind: TEXT });
  // The last order and selection are remembered, so that polling does not move the groups about.
  const [last, setLast] = useState<{ order: string[]; shown: string }>({ order: [], shown: id });
  const groups = inStableOrder(queue.groups, last.order);
  const order = groups.map((group) => group.id);
  // Once settled, the group on screen gives way to the one after it.
  const onwards = [last.shown, ...last.order.slice(last.order.indexOf(last.shown) + 1)];
  const selected = positionOf(groups, { id: onwards.find((one) => order.includes(one)) ?? "", kind });
  const group = groups[selected]!;
  if (last.shown !== group.id || last.order.join() !== order.join()) setLast({ order, shown: group.id });

  function select(position: number): void {
    setLast({ ...last, shown: order[position]! });
    void setParams({ group: order[position], kind: null });
  }
  useListKeys({ count: groups.length, index: selected, onSelect: select });

  // A phone shows the list or one group.
  const isChosen = id !== "" || kind !== "";
  return (
    <div className="grid min-h-[28rem] flex-[1_1_0] gap-3 max-lg:flex-none lg:grid-cols-[minmax(16rem,2fr)_minmax(0,4fr)]">
      <div className={`${PANEL} max-lg:h-[70dvh] ${isChosen ? "max-lg:hidden" : ""}`}>
        <GroupList groups={groups} open={queue.open} selected={selected} onSelect={select} />
      </div>
      <section aria-label="Selected group" className={`${PANEL} ${isChosen ? "" : "max-lg:hidden"}`}>
        <div className="border-b p-1 lg:hidden">
          <Button variant="ghost" icon={ArrowLeft} onClick={() => setParams(null)}>
            All groups
          </Button>
        </div>
        <SelectedGroup key={group.id} group={group} onDraft={onDraft} />
      </section>
    </div>
  );
}
