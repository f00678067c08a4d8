"use client";
import { useSearchParams } from "next/navigation";
import { useCallback } from "react";

type Changes = Record<string, string | number | null | undefined>;

/**
 * Sets several query parameters at once; an empty value removes one. `push` adds a step to the browser's history.
 * The server is not asked, so read the parameters in client components.
 */
export function updateUrl(changes: Changes, { push = false }: { push?: boolean } = {}): void {
  const url = new URL(window.location.href);
  for (const [name, value] of Object.entries(changes)) {
    if (value === null || value === undefined || value === "") url.searchParams.delete(name);
    else url.searchParams.set(name, String(value));
  }
  window.history[push ? "pushState" : "replaceState"](null, "", url);
}

/** Like `useState`, kept in a query parameter. The value follows a moment later, so give a text field `defaultValue`. */
export function useUrlState(name: string, fallback: string = ""): [string, (value: Changes[string]) => void] {
  const value = useSearchParams().get(name) ?? fallback;
  const set = useCallback(
    (next: Changes[string]): void => updateUrl({ [name]: next === fallback ? undefined : next }),
    [name, fallback],
  );
  return [value, set];
}
