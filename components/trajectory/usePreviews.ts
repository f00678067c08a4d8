"use client";
import { useQueries } from "@tanstack/react-query";
import type { StepRow } from "@/lib/services/trajectories/list-rows.ts";
import { getApi } from "../hooks/api.ts";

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
export function usePreviews({ id, rows, first, last, isErased }: VisibleRows): Previews {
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
