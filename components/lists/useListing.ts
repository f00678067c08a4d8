"use client";
import type { UseQueryResult } from "@tanstack/react-query";
import { useState } from "react";
import type { HoldfastError } from "@/lib/core/records/errors.ts";
import type { Listing } from "@/lib/services/review/list-activity.ts";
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
  /** Rows stay still while the reader is away from the top, and once older ones are loaded. */
  onScrolled: (isAway: boolean) => void;
  loadMore: () => void;
  release: () => void;
}

interface Held<Row> {
  address: string;
  pages: Listing<Row>[];
  older?: "loading" | "failed";
}

export function useListing<Row>(path: string, query: Record<string, string> = {}): LiveListing<Row> {
  const address = withQuery(path, query);
  const head = useApi<Listing<Row>>(address, { live: true, keepPrevious: true });
  const [held, setHeld] = useState<Held<Row>>();
  if (held && held.address !== address) setHeld(undefined);
  const pages = held?.pages ?? (head.data ? [head.data] : []);
  const next = pages.at(-1)?.next;
  const release = (): void => setHeld(undefined);

  function onScrolled(isAway: boolean): void {
    if (isAway && !held && !head.isPlaceholderData) setHeld({ address, pages });
    if (!isAway && pages.length === 1) release();
  }

  function loadMore(): void {
    if (next === undefined || held?.older === "loading" || head.isPlaceholderData) return;
    const loading: Held<Row> = { address, pages, older: "loading" };
    const end = (ended: Held<Row>): void => setHeld((current) => (current === loading ? ended : current));
    setHeld(loading);
    fetchApi<Listing<Row>>(withQuery(path, { ...query, before: next })).then(
      (page) => end({ address, pages: [...pages, page] }),
      () => end({ address, pages, older: "failed" }),
    );
  }

  return {
    ...{ head, onScrolled, loadMore, release },
    rows: pages.flatMap(({ rows }) => rows),
    arrived: Math.max(0, (head.data?.count ?? 0) - (pages[0]?.count ?? 0)),
    hasMore: next !== undefined,
    moreFailed: held?.older === "failed",
  };
}
