"use client";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import type { HoldfastError } from "@/lib/records/errors.ts";
import type { MotionDraft } from "@/lib/services/motions/draft.ts";
import { fetchApi } from "../hooks/api.ts";

export interface DraftQuery<Data> {
  data: Data | undefined;
  error: HoldfastError | null;
  /** False while `data` still describes an earlier draft. */
  isCurrent: boolean;
}

/** Asks the server about a draft once it has stopped changing for `pause` milliseconds. */
export function useDraftQuery<Data>(
  about: "preview" | "impact",
  draft: MotionDraft | undefined,
  { pause = 250, version }: { pause?: number; version?: number } = {},
): DraftQuery<Data> {
  const text = draft && JSON.stringify(draft);
  const [settled, setSettled] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(text), pause);
    return (): void => clearTimeout(timer);
  }, [text, pause]);
  const { data, error, isPlaceholderData, isPending } = useQuery<Data, HoldfastError>({
    queryKey: ["draft", about, settled, version],
    queryFn: ({ signal }) =>
      fetchApi(`/api/dashboard/motions/${about}`, { method: "POST", body: JSON.parse(settled ?? "null"), signal }),
    enabled: settled !== undefined,
    placeholderData: keepPreviousData,
    refetchOnWindowFocus: false,
    gcTime: 0,
  });
  if (text === undefined) return { data: undefined, error: null, isCurrent: false };
  const isSettled = text === settled;
  return { data, error: isSettled ? error : null, isCurrent: isSettled && !isPlaceholderData && !isPending };
}
