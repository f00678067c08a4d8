"use client";
import { useVirtualizer } from "@tanstack/react-virtual";
import { type KeyboardEvent, type ReactNode, useEffect, useMemo, useRef } from "react";
import type { StepRow } from "@/lib/services/trajectories/list-rows.ts";
import type { TrajectorySummary } from "@/lib/services/trajectories/summarise-trajectory.ts";
import { classes } from "../ui/classes.ts";
import { DRIFT_LOOKS } from "../ui/DriftBadge.tsx";
import { formatCount } from "../ui/format.ts";
import { neighbour } from "./filters.ts";
import { lanesOf } from "./lanes.ts";
import { StepLine } from "./StepLine.tsx";
import { LaneCell, LaneHeads } from "./Swimlanes.tsx";
import { usePreviews } from "./usePreviews.ts";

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
        <LaneHeads lanes={lanes} />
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
