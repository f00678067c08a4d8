"use client";
import { useQueryClient } from "@tanstack/react-query";
import { usePathname } from "next/navigation";
import { useEffect } from "react";
import { useApi } from "../hooks/useApi.ts";

const PULSE = "/api/dashboard/requests/pulse";
const INTERVALS = { watching: 1500, elsewhere: 5000 };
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

/** For the shell: a tab's one poll for requests. Their lists and pages load again only when its answer changes. */
export function usePulse(): void {
  const live = usePathname().startsWith("/requests") ? INTERVALS.watching : INTERVALS.elsewhere;
  const { count = 0, state } = useApi(PULSE, { live, inBackground: true }).data ?? {};
  const queries = useQueryClient();
  useEffect(() => (count > 0 ? showInTitle(count) : undefined), [count]);
  useEffect(() => {
    if (state !== undefined)
      void queries.invalidateQueries({ predicate: ({ queryKey }) => LIVE.includes(`${queryKey[0]}`) });
  }, [state, queries]);
}
