"use client";
import type { ReactNode } from "react";
import type { Queue, ReviewGroup } from "@/lib/services/review/read-queue.ts";
import { ROW, WindowedList } from "../lists/WindowedList.tsx";
import { AgentText } from "../ui/AgentText.tsx";
import { formatCount } from "../ui/format.ts";
import { causeOf, KINDS } from "./words.ts";

const HEADING_TONES = { fork: "text-danger", realised: "text-danger", escalation: "text-warning", block: "text-muted" };

interface GroupListProps {
  groups: ReviewGroup[];
  open: Queue["open"];
  selected: number;
  onSelect: (position: number) => void;
}

export function GroupList({ groups, open, selected, onSelect }: GroupListProps): ReactNode {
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
