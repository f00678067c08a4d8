"use client";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import type { HoldfastError } from "@/lib/core/records/errors.ts";
import type { MotionDraft } from "@/lib/services/motions/preview-draft.ts";
import { fetchJson } from "../hooks/api.ts";
import type { Answer, Input } from "../hooks/routes.ts";

type DraftPath = "/api/dashboard/motions/preview" | "/api/dashboard/motions/impact";

export interface DraftQuery<Data> {
  data: Data | undefined;
  error: HoldfastError | null;
  /** False while `data` still describes an earlier draft. */
  isCurrent: boolean;
}

interface DraftOptions<Data> {
  /** How many milliseconds the draft must have stayed the same. */
  pause?: number;
  /** Asks again when this changes. */
  version?: number;
  /** Keeps asking while this holds. */
  hasMore?: (data: Data | undefined) => boolean;
}

/** Posts a draft once it has stopped changing. */
export function useDraftQuery<P extends DraftPath>(
  path: P,
  draft: MotionDraft | undefined,
  {
    pause = 250,
    version,
    hasMore,
    query,
  }: DraftOptions<Answer<P, "POST">> & { query?: Input<P, "POST">["query"] } = {},
): DraftQuery<Answer<P, "POST">> {
  const text = draft && JSON.stringify(draft);
  const [settled, setSettled] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(text), pause);
    return (): void => clearTimeout(timer);
  }, [text, pause]);
  const { data, error, isPlaceholderData, isPending } = useQuery<Answer<P, "POST">, HoldfastError>({
    queryKey: [path, query, settled, version],
    queryFn: ({ signal }) =>
      fetchJson("POST", path, { query, body: JSON.parse(settled ?? "null"), signal }) as Promise<Answer<P, "POST">>,
    enabled: settled !== undefined,
    placeholderData: keepPreviousData,
    refetchOnWindowFocus: false,
    refetchInterval: ({ state }) => (!state.error && hasMore?.(state.data) ? 100 : false),
    gcTime: 0,
  });
  if (text === undefined) return { data: undefined, error: null, isCurrent: false };
  const isSettled = text === settled;
  return { data, error: isSettled ? error : null, isCurrent: isSettled && !isPlaceholderData && !isPending };
}
