"use client";
import type { UseQueryResult } from "@tanstack/react-query";
import { useState } from "react";
import type { HoldfastError } from "@/lib/core/records/errors.ts";
import type { Listing } from "@/lib/services/review/list-activity.ts";
import { getApi, withQuery } from "../hooks/api.ts";
import type { Answer } from "../hooks/routes.ts";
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

interface FrozenPages<Row> {
  address: string;
  pages: Listing<Row>[];
  older?: "loading" | "failed";
}

type ListPath = "/api/dashboard/steps" | "/api/dashboard/trajectories" | "/api/dashboard/review/dispositions";
type RowOf<P extends ListPath> = Answer<P> extends Listing<infer Row> ? Row : never;

export function useListing<P extends ListPath>(path: P, query: Record<string, string> = {}): LiveListing<RowOf<P>> {
  type Row = RowOf<P>;
  const address = withQuery(path, query);
  const head = useApi<ListPath>(path, { query, live: true, keepPrevious: true }) as LiveListing<Row>["head"];
  const [held, setHeld] = useState<FrozenPages<Row>>();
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
    const loading: FrozenPages<Row> = { address, pages, older: "loading" };
    const end = (ended: FrozenPages<Row>): void => setHeld((current) => (current === loading ? ended : current));
    setHeld(loading);
    getApi<ListPath>(path, { query: { ...query, before: next } }).then(
      (page) => end({ address, pages: [...pages, page as Listing<Row>] }),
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
