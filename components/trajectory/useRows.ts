"use client";
import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import type { Opening } from "@/lib/services/trajectories/open-trajectory.ts";
import type { RowPage } from "@/lib/services/trajectories/list-rows.ts";
import { getApi } from "../hooks/api.ts";

const LIVE_INTERVAL = 2000;
const PATH = "/api/dashboard/trajectories/[id]/rows";

/** All of a trajectory's rows. It starts with those that came with the page, and each request asks only for later ones. */
export function useRows(opening: Opening): UseQueryResult<RowPage> & { data: RowPage } {
  const queryKey = [PATH, opening.id];
  return useQuery<RowPage>({
    queryKey,
    initialData: opening,
    gcTime: 0,
    structuralSharing: false,
    refetchInterval: ({ state }) => (state.data?.hasMore && !state.error ? 20 : LIVE_INTERVAL),
    queryFn: async ({ signal, client }) => {
      const known = client.getQueryData<RowPage>(queryKey) ?? opening;
      const { rows, hasMore } = await getApi(PATH, {
        params: { id: opening.id },
        query: { from: known.rows.length },
        signal,
      });
      return rows.length === 0 && hasMore === known.hasMore
        ? known
        : { from: 0, rows: [...known.rows, ...rows], hasMore };
    },
  });
}
