"use client";
import { useInfiniteQuery, type UseQueryResult } from "@tanstack/react-query";
import { useState } from "react";
import type { HoldfastError } from "@/lib/records/errors.ts";
import type { Listing } from "@/lib/services/monitor/lists.ts";
import { fetchApi, withQuery } from "../hooks/api.ts";
import { useApi } from "../hooks/useApi.ts";

export interface LiveListing<Row> {
  /** The newest page, kept up to date. */
  head: UseQueryResult<Listing<Row>, HoldfastError>;
  rows: Row[];
  /** How many have arrived above the rows since they were held. */
  arrived: number;
  hasMore: boolean;
  moreFailed: boolean;
  /** Rows stay still while they are held, so that nothing moves under a reader who has scrolled. */
  hold: (isHeld: boolean) => void;
  loadMore: () => void;
}

export function useListing<Row>(path: string, query: Record<string, string> = {}): LiveListing<Row> {
  const address = withQuery(path, query);
  const head = useApi<Listing<Row>>(address, { live: true, keepPrevious: true });
  const [held, setHeld] = useState<{ address: string; page: Listing<Row> }>();
  const heldPage = held?.address === address ? held.page : undefined;
  const first = heldPage ?? head.data;
  const older = useInfiniteQuery({
    queryKey: ["older", address, first?.next],
    queryFn: ({ pageParam: before, signal }) =>
      fetchApi<Listing<Row>>(withQuery(path, { ...query, before }), { signal }),
    initialPageParam: first?.next,
    getNextPageParam: ({ next }) => next,
    enabled: false,
    gcTime: 0,
  });
  const pages = first ? [first, ...(older.data?.pages ?? [])] : [];
  const hasMore = pages.at(-1)?.next !== undefined;

  function hold(isHeld: boolean): void {
    if (!isHeld) setHeld(undefined);
    else if (!heldPage && head.data && !head.isPlaceholderData) setHeld({ address, page: head.data });
  }

  function loadMore(): void {
    if (!hasMore || older.isFetching || head.isPlaceholderData) return;
    hold(true);
    void older.fetchNextPage();
  }

  return {
    ...{ head, hasMore, hold, loadMore },
    rows: pages.flatMap(({ rows }) => rows),
    arrived: Math.max(0, (head.data?.count ?? 0) - (first?.count ?? 0)),
    moreFailed: older.isError && !older.isFetching,
  };
}
