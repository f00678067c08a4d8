"use client";
import { GitPullRequest } from "lucide-react";
import Link from "next/link";
import { useRouter } from "next/navigation";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { type Disposition, DISPOSITIONS } from "@/lib/core/records/record.ts";
import { WHO_MAY } from "@/lib/server/auth/viewer.ts";
import type { GroupView } from "@/lib/services/review/read-queue.ts";
import { withQuery } from "../hooks/api.ts";
import { useKeys } from "../hooks/useKeys.ts";
import { useViewer } from "../hooks/useViewer.ts";
import { StepAction } from "../lists/StepAction.tsx";
import { ROW } from "../lists/WindowedList.tsx";
import { AgentText } from "../ui/AgentText.tsx";
import { Badge } from "../ui/Badge.tsx";
import { Button, LinkButton } from "../ui/Button.tsx";
import { formatCount, plural } from "../ui/format.ts";
import { Kbd } from "../ui/Kbd.tsx";
import { Notice } from "../ui/Notice.tsx";
import { Time } from "../ui/Time.tsx";
import type { Draft } from "./SettleDialog.tsx";
import { causeOf, DISPOSITION_LOOKS, dispositionLabel, KINDS } from "./words.ts";

interface Item {
  index: number;
  time: string;
  href: string;
  title: ReactNode;
  detail: string;
  motion?: { href: string; status?: string };
}

function itemsOf({ steps, forks, rule }: GroupView): Item[] {
  return [
    ...steps.map((step) => ({
      ...{ index: step.index, time: step.time, href: `/steps/${step.index}` },
      title: <StepAction step={step} />,
      // A rule's text stands above the list, and would only be repeated.
      detail: rule === undefined ? `${step.trajectory} · ${step.reason}` : step.trajectory,
      motion: step.motion === undefined ? undefined : { href: `/requests/${step.motion}`, status: step.motionStatus },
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

function GroupItems({ items, cursor, picked, onPick }: GroupItemsProps): ReactNode {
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
              Request{motion.status && `: ${motion.status}`}
            </LinkButton>
          )}
        </li>
      ))}
    </ul>
  );
}

interface GroupPaneProps {
  group: GroupView;
  /** How many have joined the group since it was loaded. They are not settled with it. */
  arrived: number;
  onRefresh: () => void;
  onDraft: (draft: Draft) => void;
}

export function GroupPane({ group, arrived, onRefresh, onDraft }: GroupPaneProps): ReactNode {
  const { id, kind, agent, target, open, before, ruleText, hasMore } = group;
  const router = useRouter();
  const { can } = useViewer();
  const [cursor, setCursor] = useState(-1);
  const [everPicked, setPicked] = useState<number[]>([]);
  const items = itemsOf(group);
  const picked = everPicked.filter((index) => items.some((item) => item.index === index));
  const current = items[Math.max(cursor, 0)];
  const noun = kind === "fork" ? "fork" : "step";

  function pick(index: number): void {
    setPicked(picked.includes(index) ? picked.filter((one) => one !== index) : [...picked, index]);
  }

  function draft(disposition: Disposition): void {
    if (!can.review || open === 0) return;
    const of = picked.length > 0 ? { steps: picked } : { group: id, before };
    const about = [causeOf(group), agent, target].filter(Boolean).join(" · ");
    onDraft({ of, disposition, count: picked.length || open, noun, kind, about });
  }

  useKeys({
    ...Object.fromEntries(DISPOSITIONS.map((one) => [DISPOSITION_LOOKS[one].key, (): void => draft(one)])),
    n: () => setCursor(Math.min(cursor + 1, items.length - 1)),
    p: () => setCursor(Math.max(cursor - 1, 0)),
    x: () => can.review && current && pick(current.index),
    m: () => current?.motion && router.push(current.motion.href),
    r: onRefresh,
    Enter: () => current && router.push(current.href),
  });

  return (
    <>
      <div className="flex flex-col gap-1.5 border-b p-4">
        <div className="flex flex-wrap items-center gap-2">
          <h2 className="text-base font-semibold wrap-anywhere">{causeOf(group)}</h2>
          <Badge tone={KINDS[kind].tone}>{KINDS[kind].badge}</Badge>
        </div>
        {ruleText && <AgentText text={`“${ruleText}”`} limit={400} />}
        <div className="flex min-w-0 items-baseline gap-2">
          <Link
            href={`/agents/${encodeURIComponent(agent)}`}
            prefetch={false}
            className="link max-w-1/2 shrink-0 truncate"
          >
            {agent}
          </Link>
          <AgentText inline mono text={target} />
        </div>
        <p className="text-muted">{KINDS[kind].meaning}</p>
      </div>
      <div className="flex flex-wrap items-center gap-2 border-b bg-subtle px-4 py-2">
        <span role="status" className="mr-auto font-medium tabular-nums max-sm:basis-full">
          {picked.length > 0
            ? `${formatCount(picked.length)} picked of ${plural(open, noun)}`
            : plural(open, `open ${noun}`)}
        </span>
        {can.review ? (
          DISPOSITIONS.map((one) => (
            <Button
              key={one}
              disabled={open === 0}
              aria-keyshortcuts={DISPOSITION_LOOKS[one].key}
              onClick={() => draft(one)}
            >
              {dispositionLabel(one, kind)}
              <span aria-hidden className="flex max-lg:hidden">
                <Kbd>{DISPOSITION_LOOKS[one].key}</Kbd>
              </span>
            </Button>
          ))
        ) : (
          <span className="text-xs text-muted">{WHO_MAY.review}</span>
        )}
      </div>
      {arrived > 0 && (
        <Notice
          banner
          className="lg:px-4!"
          action={
            <Button size="sm" aria-keyshortcuts="r" onClick={onRefresh}>
              Include them
            </Button>
          }
        >
          {formatCount(arrived)} more arrived since you opened this group, and will stay open.
        </Notice>
      )}
      <div className="min-h-0 overflow-y-auto lg:flex-[1_1_0]">
        <GroupItems items={items} cursor={cursor} picked={picked} onPick={can.review ? pick : undefined} />
        {hasMore && (
          <p className="p-3 text-center text-muted">
            These are the newest {items.length}.{" "}
            {kind !== "fork" && (
              <Link href={withQuery("/steps", { group: id, review: "open" })} className="link">
                See all {formatCount(open)}
              </Link>
            )}
          </p>
        )}
      </div>
    </>
  );
}
