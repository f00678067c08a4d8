"use client";
import { useVirtualizer } from "@tanstack/react-virtual";
import { type ReactNode, type Ref, useEffect, useEffectEvent, useImperativeHandle, useRef } from "react";
import { classes } from "../ui/classes.ts";

const NEAR_END = 10;

interface WindowedListProps<Row> {
  label: string;
  rows: Row[];
  keyOf: (row: Row) => string | number;
  /** A position, or -1. */
  selected: number;
  onScrolled?: (isAway: boolean) => void;
  onNearEnd?: () => void;
  footer?: ReactNode;
  className?: string;
  ref?: Ref<{ scrollToTop: () => void }>;
  children: (row: Row, position: number) => ReactNode;
}

/** Lays out only the rows in view, and keeps the selected one there. */
export function WindowedList<Row>(props: WindowedListProps<Row>): ReactNode {
  const { label, rows, keyOf, selected, onScrolled, onNearEnd, footer, className, ref, children } = props;
  const scroller = useRef<HTMLDivElement>(null);
  // eslint-disable-next-line react-hooks/incompatible-library -- the virtualizer is passed to nothing that is memoised
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    getItemKey: (position) => keyOf(rows[position]!),
    estimateSize: () => 52,
    overscan: 8,
    useFlushSync: false,
  });
  const items = virtualizer.getVirtualItems();
  const isNearEnd = (items.at(-1)?.index ?? -Infinity) >= rows.length - NEAR_END;
  const selectedKey = rows[selected] && keyOf(rows[selected]);
  useImperativeHandle(ref, () => ({ scrollToTop: (): void => scroller.current?.scrollTo(0, 0) }));

  const reachEnd = useEffectEvent(() => onNearEnd?.());
  useEffect(() => {
    if (isNearEnd) reachEnd();
  }, [isNearEnd, rows.length]);

  const showSelected = useEffectEvent(() => virtualizer.scrollToIndex(selected));
  useEffect(() => {
    if (selectedKey !== undefined) showSelected();
  }, [selectedKey]);

  return (
    <div
      ref={scroller}
      onScroll={({ currentTarget }) => onScrolled?.(currentTarget.scrollTop > 0)}
      className={classes("overflow-y-auto overscroll-contain", className)}
    >
      <ul aria-label={label} className="relative" style={{ height: virtualizer.getTotalSize() }}>
        {items.map(({ key, index, start }) => (
          <li
            key={key}
            ref={virtualizer.measureElement}
            data-index={index}
            aria-posinset={index + 1}
            aria-setsize={rows.length}
            className="absolute inset-x-0 top-0"
            style={{ transform: `translateY(${start}px)` }}
          >
            {children(rows[index]!, index)}
          </li>
        ))}
      </ul>
      {footer}
    </div>
  );
}

/** For a row's outermost element, which takes `aria-current` while selected. */
export const ROW =
  "border-b -outline-offset-2 hover:bg-subtle aria-[current=true]:bg-accent-soft aria-[current=true]:shadow-[inset_2px_0_var(--accent)]";

/** For the names of columns, which only a wide list has. */
export const HEADING = "border-b bg-subtle py-1.5 text-xs font-medium text-muted @max-4xl:hidden";
