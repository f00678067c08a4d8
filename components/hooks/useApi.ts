"use client";
import { keepPreviousData, useQuery, type UseQueryResult } from "@tanstack/react-query";
import type { HoldfastError } from "@/lib/core/records/errors.ts";
import { fetchApi } from "./api.ts";

const LIVE_INTERVAL = 3000;

interface ApiOptions {
  /** Asks again every three seconds, or every so many milliseconds, while the tab is visible. */
  live?: boolean | number;
  /** Keeps the last path's data while the next loads, so that a list does not blink when a filter changes. */
  keepPrevious?: boolean;
}

/** Reads a full path, such as `/api/dashboard/steps?q=x`. With no path it waits. */
export function useApi<Data>(
  path: string | null | undefined,
  { live = false, keepPrevious }: ApiOptions = {},
): UseQueryResult<Data, HoldfastError> {
  return useQuery<Data, HoldfastError>({
    queryKey: ["api", path],
    queryFn: ({ signal }) => fetchApi<Data>(path ?? "", { signal }),
    enabled: Boolean(path),
    refetchInterval: live === true ? LIVE_INTERVAL : live,
    placeholderData: keepPrevious ? keepPreviousData : undefined,
  });
}
