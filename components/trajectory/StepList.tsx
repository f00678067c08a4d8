"use client";
import { useQueries } from "@tanstack/react-query";
import { useVirtualizer } from "@tanstack/react-virtual";
import { EyeOff } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useMemo, useRef } from "react";
import type { DriftMode } from "@/lib/core/records/policy.ts";
import type { StepRow } from "@/lib/services/trajectories/list-rows.ts";
import type { TrajectorySummary } from "@/lib/services/trajectories/summarise-trajectory.ts";
import { getApi } from "../hooks/api.ts";
import { ACTION_LOOKS } from "../step/action-looks.ts";
import { AgentText } from "../ui/AgentText.tsx";
import { classes } from "../ui/classes.ts";
import { DRIFT_LOOKS, DriftIcon } from "../ui/DriftBadge.tsx";
import { formatCount } from "../ui/format.ts";
import { VerdictBadge, VerdictIcon } from "../ui/VerdictBadge.tsx";
import { neighbour } from "./filters.ts";
import { lanesOf } from "./lanes.ts";
import { describeOnset } from "./onsets.ts";
import { LaneCell, LaneHeaders } from "./Swimlanes.tsx";

interface StepLineProps {
  row: StepRow;
  preview: string | undefined;
  /** The drift modes that first show at this step. */
  onsets: DriftMode[];
}

function describeTarget({ type, peer, target, ok }: StepRow): string {
  if (type === "result") return `of ${target}${ok ? "" : ok === false ? ", failed" : ", outcome not known"}`;
  if (type === "finish") return ok ? "done" : "gave up";
  if (type === "end") return "the client closed";
  if (type === "message" || type === "delegate") return `to ${peer?.replace(/^agent:/, "") ?? "…"}`;
  return target ?? "";
}

function StepLine({ row, preview, onsets }: StepLineProps): ReactNode {
  const { agent, type, verdict, enforced, drift = [] } = row;
  if (row.isHidden) {
    return (
      <span className="flex min-w-0 flex-1 items-center gap-1.5 text-muted">
        <EyeOff className="size-3.5" />
        <span className="truncate">A step that you cannot see</span>
      </span>
    );
  }
  return (
    <div className="flex min-w-0 flex-1 flex-col gap-0.5">
      <div className="flex min-w-0 items-center gap-1.5">
        <span className="sr-only">{agent}</span>
        <span className="shrink-0 font-medium">{ACTION_LOOKS[type].label}</span>
        <AgentText
          inline
          mono={!row.peer || type.startsWith("memory")}
          text={describeTarget(row)}
          className="flex-1 text-muted"
        />
        {verdict !== "admit" && (
          <span className="flex max-sm:hidden">
            <VerdictBadge verdict={verdict} enforced={enforced} compact />
          </span>
        )}
        <VerdictIcon verdict={verdict} className={classes("size-3.5", verdict !== "admit" && "sm:hidden")} />
      </div>
      <div
        hidden={!preview && drift.length + onsets.length === 0}
        className="flex h-4.5 min-w-0 items-center gap-1.5 text-xs text-muted"
      >
        <AgentText inline text={preview ?? ""} className="flex-1" />
        {onsets.map((mode) => (
          <span key={mode} className="flex min-w-0 items-center gap-1 font-medium text-ink">
            <DriftIcon mode={mode} className="size-3.5" />
            <span className={onsets.length > 1 ? "sr-only" : "truncate max-sm:sr-only"}>
              {describeOnset(mode, row)}
            </span>
          </span>
        ))}
        {onsets.length > 1 && (
          <span aria-hidden className="shrink-0 font-medium text-ink max-sm:hidden">
            drifts start
          </span>
        )}
        {drift
          .filter((mode) => !onsets.includes(mode))
          .map((mode) => (
            <DriftIcon key={mode} mode={mode} className="size-3.5" />
          ))}
      </div>
    </div>
  );
}

const PATH = "/api/dashboard/trajectories/[id]/previews";
const BLOCK = 40;

type Previews = Record<number, string | undefined>;

interface VisibleRows {
  id: string;
  rows: readonly StepRow[];
  /** The places of the first and last row on screen. */
  first: number;
  last: number;
  /** An erasure must take the previews off the screen. */
  isErased: boolean;
}

/** A line of content for each row on screen, by index. Rows are asked for in fixed blocks, which caches them. */
function usePreviews({ id, rows, first, last, isErased }: VisibleRows): Previews {
  const blocks = [...new Set([first, last].map((place) => Math.floor(place / BLOCK)))];
  const lists = blocks.map((block) =>
    rows
      .slice(block * BLOCK, (block + 1) * BLOCK)
      .map(({ index }) => index)
      .join(),
  );
  const results = useQueries({
    queries: lists
      .filter((steps) => steps !== "" && !isErased)
      .map((steps) => ({
        queryKey: [PATH, id, steps],
        queryFn: ({ signal }: { signal: AbortSignal }): Promise<Previews> =>
          getApi(PATH, { params: { id }, query: { steps }, signal }),
        staleTime: 60_000,
      })),
  });
  return Object.assign({}, ...results.map(({ data }) => data)) as Previews;
}

const ROW_HEIGHT = 48;
const NUMBER = "w-11 shrink-0 pr-1 text-right text-2xs text-muted tabular-nums max-sm:w-8";

interface StepListProps {
  id: string;
  rows: readonly StepRow[];
  /** The positions that the filters let through. */
  shown: readonly number[];
  selected: number;
  summary: TrajectorySummary | undefined;
  onSelect: (position: number | undefined) => void;
}

export function StepList({ id, rows, shown, selected, summary, onSelect }: StepListProps): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const lanes = useMemo(() => lanesOf(rows), [rows]);
  const shownRows = useMemo(() => shown.map((position) => rows[position]!), [rows, shown]);
  // eslint-disable-next-line react-hooks/incompatible-library -- nothing from it is passed to a memoised child.
  const list = useVirtualizer({
    count: shown.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    initialRect: { width: 0, height: 10 * ROW_HEIGHT },
    overscan: 6,
    scrollPaddingStart: ROW_HEIGHT,
    scrollPaddingEnd: 2 * ROW_HEIGHT,
  });
  const items = list.getVirtualItems();
  const [first = 0, last = 0] = [items[0]?.index, items.at(-1)?.index];
  const previews = usePreviews({ id, rows: shownRows, first, last, isErased: summary?.status === "erased" });
  const place = shown.indexOf(selected);
  useEffect(() => {
    if (place >= 0) list.scrollToIndex(place);
  }, [list, place]);

  function move(event: KeyboardEvent): void {
    const targets = new Map([
      ["ArrowDown", neighbour(shown, selected, 1)],
      ["ArrowUp", neighbour(shown, selected, -1)],
      ["Home", shown[0]],
      ["End", shown.at(-1)],
    ]);
    if (!targets.has(event.key)) return;
    event.preventDefault();
    onSelect(targets.get(event.key));
  }

  return (
    <>
      <div className="flex items-end gap-2 overflow-y-hidden border-b bg-subtle pr-3 [scrollbar-gutter:stable]">
        <span className={classes(NUMBER, "pb-1")}>#</span>
        <LaneHeaders lanes={lanes} />
        <span className="pb-1 text-xs font-medium text-muted">Step</span>
      </div>
      <div
        ref={scroller}
        role="listbox"
        aria-label="Steps"
        aria-activedescendant={place >= first && place <= last ? `step-${selected}` : undefined}
        tabIndex={0}
        onKeyDown={move}
        className="max-h-[max(20rem,calc(100dvh-26rem))] overflow-y-auto -outline-offset-2 [scrollbar-gutter:stable] xl:max-h-none xl:min-h-0 xl:flex-1"
      >
        <div style={{ height: list.getTotalSize() }} className="relative">
          {items.map(({ index, start }) => {
            const position = shown[index]!;
            const row = rows[position]!;
            const onsets = summary?.onsets.filter((onset) => onset.position === position).map(({ mode }) => mode) ?? [];
            const onsetLine = onsets[0] && `inset 0 2px ${DRIFT_LOOKS[onsets[0]].color}`;
            return (
              <div
                key={row.index}
                id={`step-${position}`}
                role="option"
                aria-selected={position === selected}
                aria-posinset={index + 1}
                aria-setsize={shown.length}
                onClick={() => onSelect(position)}
                style={{ top: start, height: ROW_HEIGHT, boxShadow: onsetLine }}
                className="absolute inset-x-0 flex cursor-pointer items-center gap-2 pr-3 before:absolute before:inset-y-0 before:w-0.5 hover:bg-subtle aria-selected:bg-accent-soft aria-selected:before:bg-accent"
              >
                <span className={NUMBER}>{formatCount(position + 1)}</span>
                <LaneCell row={row} lanes={lanes} />
                <StepLine row={row} preview={previews[row.index]} onsets={onsets} />
              </div>
            );
          })}
        </div>
      </div>
    </>
  );
}
