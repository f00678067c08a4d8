"use client";
import { useQueryClient } from "@tanstack/react-query";
import { usePathname } from "next/navigation";
import { useEffect } from "react";
import { getApi } from "../hooks/api.ts";
import { useApi } from "../hooks/useApi.ts";

const PULSE = "/api/dashboard/requests/pulse";
const INTERVAL = 10_000;
/** A vote changes these. An action is large and never changes, so it is not among them. */
const LIVE = ["", "/[id]", "/closed", "/standing"].map((end) => `/api/dashboard/requests${end}`);

/** How many requests wait for the viewer. */
export function useWaitingCount(): number {
  return useApi(PULSE).data?.count ?? 0;
}

/** Next writes the title anew on each navigation, so the count is put back whenever it does. */
function showInTitle(count: number): () => void {
  const write = (prefix: string): void => {
    const title = prefix + document.title.replace(/^\(\d+\) /, "");
    if (document.title !== "" && document.title !== title) document.title = title;
  };
  const observer = new MutationObserver(() => write(`(${count}) `));
  observer.observe(document.head, { childList: true, subtree: true, characterData: true });
  write(`(${count}) `);
  return () => {
    observer.disconnect();
    write("");
  };
}

/** Calls `refresh` whenever the state is not `seen`. A hidden tab holds no connection, since a browser has few. */
function watch(seen: string, refresh: () => Promise<unknown>): () => void {
  const stop = new AbortController();
  const { signal } = stop;
  async function loop(): Promise<void> {
    while (!signal.aborted) {
      const next = document.hidden
        ? undefined
        : await getApi(PULSE, { query: { seen }, signal }).catch(() => undefined);
      if (next?.state === seen) continue;
      if (next) await refresh();
      await new Promise((resolve) => setTimeout(resolve, 1000));
    }
  }
  void loop();
  return () => stop.abort();
}

/** For the shell: a tab's one watch on requests. Their lists and pages load again only when their state changes. */
export function usePulse(): void {
  const isWatching = usePathname().startsWith("/requests");
  const { data: { count = 0, state } = {}, refetch } = useApi(PULSE, { live: INTERVAL, inBackground: true });
  useEffect(
    () => (isWatching && state !== undefined ? watch(state, refetch) : undefined),
    [isWatching, state, refetch],
  );
  const queries = useQueryClient();
  useEffect(() => (count > 0 ? showInTitle(count) : undefined), [count]);
  useEffect(() => {
    if (state !== undefined)
      void queries.invalidateQueries({ predicate: ({ queryKey }) => LIVE.includes(`${queryKey[0]}`) });
  }, [state, queries]);
}
