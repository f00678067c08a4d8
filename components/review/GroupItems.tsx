"use client";
import { GitPullRequest } from "lucide-react";
import Link from "next/link";
import { type ReactNode, useEffect, useRef } from "react";
import type { GroupView } from "@/lib/services/review/read-queue.ts";
import { StepAction } from "../lists/StepAction.tsx";
import { ROW } from "../lists/WindowedList.tsx";
import { AgentText } from "../ui/AgentText.tsx";
import { LinkButton } from "../ui/Button.tsx";
import { Time } from "../ui/Time.tsx";

export interface Item {
  index: number;
  time: string;
  href: string;
  title: ReactNode;
  detail: string;
  motion?: { href: string; status?: string };
}

export function itemsOf({ steps, forks, rule }: GroupView): Item[] {
  return [
    ...steps.map((step) => ({
      ...{ index: step.index, time: step.time, href: `/steps/${step.index}` },
      title: <StepAction step={step} />,
      // A rule's text stands above the list, and would only be repeated.
      detail: rule === undefined ? `${step.trajectory} · ${step.reason}` : step.trajectory,
      motion: step.motion === undefined ? undefined : { href: `/motions/${step.motion}`, status: step.motionStatus },
    })),
    ...forks.map(({ index, time, trajectory, from }) => ({
      ...{ index, time, href: `/trajectories/${encodeURIComponent(trajectory)}` },
      title: <span className="font-medium">A second history, in a batch from event {from + 1}</span>,
      detail: trajectory,
    })),
  ];
}

interface GroupItemsProps {
  items: Item[];
  /** A position, or -1. */
  cursor: number;
  picked: number[];
  /** Absent for somebody who may not settle. */
  onPick?: (index: number) => void;
}

export function GroupItems({ items, cursor, picked, onPick }: GroupItemsProps): ReactNode {
  const list = useRef<HTMLUListElement>(null);
  useEffect(() => {
    list.current?.children[cursor]?.scrollIntoView({ block: "nearest" });
  }, [cursor]);
  return (
    <ul ref={list} aria-label="In this group">
      {items.map(({ index, time, href, title, detail, motion }, position) => (
        <li key={index} aria-current={position === cursor} className={`${ROW} flex items-center gap-2 px-4`}>
          {onPick && (
            <label className="-ml-2 flex size-8 shrink-0 cursor-pointer items-center justify-center">
              <input
                type="checkbox"
                aria-label={`Pick record ${index}`}
                checked={picked.includes(index)}
                onChange={() => onPick(index)}
                className="accent-accent"
              />
            </label>
          )}
          <Link
            href={href}
            prefetch={false}
            className="flex min-w-0 flex-1 items-center gap-3 py-1.5 -outline-offset-2"
          >
            <span className="min-w-0 flex-1">
              {title}
              <AgentText inline text={detail} className="text-xs text-muted" />
            </span>
            <Time value={time} format="relative" className="text-xs text-muted max-sm:hidden" />
          </Link>
          {motion && (
            <LinkButton size="sm" icon={GitPullRequest} href={motion.href}>
              Motion{motion.status && `: ${motion.status}`}
            </LinkButton>
          )}
        </li>
      ))}
    </ul>
  );
}
