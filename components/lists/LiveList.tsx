"use client";
import { ArrowUp } from "lucide-react";
import { useRouter } from "next/navigation";
import { useQueryState } from "nuqs";
import { type ReactNode, useEffect, useEffectEvent, useRef } from "react";
import { TEXT } from "../hooks/url-state.tsx";
import { useListKeys } from "../hooks/useListKeys.ts";
import { Button } from "../ui/Button.tsx";
import { formatCount } from "../ui/format.ts";
import { QueryState } from "../ui/QueryState.tsx";
import { BehindNotice } from "./BehindNotice.tsx";
import { KeyHints } from "./KeyHints.tsx";
import type { LiveListing } from "./useListing.ts";
import { WindowedList } from "./WindowedList.tsx";
import { countSentence, type Noun } from "./words.ts";

/** How far a list loads by itself to get back to the row that its URL selects. */
const MOST_RESTORED = 2000;

interface LiveListProps<Row> {
  listing: LiveListing<Row>;
  noun: Noun;
  /** Where Enter leads. */
  hrefOf: (row: Row) => string;
  heading?: ReactNode;
  /** Shown when the ledger has none at all, and when the filters hide every one. */
  empty: ReactNode;
  unmatched?: ReactNode;
  children: (row: Row, isSelected: boolean) => ReactNode;
}

/** Newest first, with more loaded on the way down. The selection is `at` in the URL. */
export function LiveList<Row extends { index: number }>(props: LiveListProps<Row>): ReactNode {
  const { listing, noun, hrefOf, heading, empty, unmatched, children } = props;
  const { head, rows, arrived, hasMore, moreFailed, onScrolled, loadMore, release } = listing;
  const router = useRouter();
  const list = useRef<{ scrollToTop: () => void }>(null);
  const [at, setAt] = useQueryState("at", TEXT);
  const selected = rows.findIndex(({ index }) => String(index) === at);
  useListKeys({
    count: rows.length,
    index: selected,
    onSelect: (position) => setAt(String(rows[position]!.index)),
    // The selection is written to the address first: written later, it would cancel the navigation.
    onOpen: (position) => setAt(at).then(() => router.push(hrefOf(rows[position]!))),
  });

  const isBelow = at !== "" && Number(at) < (rows.at(-1)?.index ?? 0) && rows.length < MOST_RESTORED;
  const loadOlder = useEffectEvent(loadMore);
  useEffect(() => {
    if (isBelow) loadOlder();
  }, [isBelow, rows.length]);

  function showNewest(): void {
    void setAt(null);
    release();
    list.current?.scrollToTop();
  }

  const more = hasMore && (
    <div className="flex items-center justify-center gap-3 p-3 text-muted">
      {moreFailed && <span role="alert">Older {noun.many} could not be loaded.</span>}
      <Button size="sm" onClick={loadMore}>
        {moreFailed ? "Try again" : `Show older ${noun.many}`}
      </Button>
    </div>
  );

  return (
    <QueryState query={head}>
      {(data) => (
        <>
          <BehindNotice progress={data.progress} />
          <div className="@container flex min-h-96 flex-[1_1_0] flex-col overflow-clip rounded-lg border bg-surface shadow-card max-sm:min-h-[75dvh]">
            <div className="flex min-h-10 flex-wrap items-center gap-x-3 border-b px-4 py-1 text-xs text-muted">
              <span role="status" className="tabular-nums">
                {countSentence(data, noun)}
              </span>
              {arrived > 0 && (
                <Button size="sm" variant="primary" icon={ArrowUp} onClick={showNewest}>
                  {formatCount(arrived)} new
                </Button>
              )}
              <KeyHints hints={{ "j k": "move", Enter: "open" }} className="ml-auto" />
            </div>
            {rows.length === 0 && !hasMore ? (
              data.total === 0 ? (
                empty
              ) : (
                unmatched
              )
            ) : (
              <>
                {heading}
                <WindowedList
                  ref={list}
                  label={noun.many}
                  rows={rows}
                  keyOf={({ index }) => index}
                  selected={selected}
                  onScrolled={onScrolled}
                  onNearEnd={moreFailed ? undefined : loadMore}
                  footer={more}
                  className={`min-h-0 flex-[1_1_0] ${head.isPlaceholderData ? "opacity-60" : ""}`}
                >
                  {(row, position) => children(row, position === selected)}
                </WindowedList>
              </>
            )}
          </div>
        </>
      )}
    </QueryState>
  );
}
