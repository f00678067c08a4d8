"use client";
import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import type { Opening } from "@/lib/services/trajectories/open-trajectory.ts";
import type { RowPage } from "@/lib/services/trajectories/list-rows.ts";
import { fetchApi } from "../hooks/api.ts";

const LIVE_INTERVAL = 2000;

export function trajectoryApi(id: string): string {
  return `/api/dashboard/trajectories/${encodeURIComponent(id)}`;
}

/** The outline: it starts as the page's opening, and each request asks only for the steps after those it has. */
export function useRows(opening: Opening): UseQueryResult<RowPage> & { data: RowPage } {
  const queryKey = ["trajectory-rows", opening.id];
  return useQuery<RowPage>({
    queryKey,
    initialData: opening,
    gcTime: 0,
    structuralSharing: false,
    refetchInterval: ({ state }) => (state.data?.hasMore && !state.error ? 20 : LIVE_INTERVAL),
    queryFn: async ({ signal, client }) => {
      const known = client.getQueryData<RowPage>(queryKey) ?? opening;
      const { rows, hasMore } = await fetchApi<RowPage>(`${trajectoryApi(opening.id)}/rows?from=${known.rows.length}`, {
        signal,
      });
      return rows.length === 0 && hasMore === known.hasMore
        ? known
        : { from: 0, rows: [...known.rows, ...rows], hasMore };
    },
  });
}
