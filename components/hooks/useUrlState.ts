"use client";
import { useSearchParams } from "next/navigation";
import { useCallback } from "react";
import { Burst } from "./burst.ts";

type Changes = Record<string, string | number | null | undefined>;

const addresses = new Burst<string>();
const endBurst = (): void => addresses.end();

/** The address with every change made so far, which is ahead of `useSearchParams` when they come quickly. */
export function latestUrl(): URL {
  return new URL(addresses.latest(window.location.href));
}

/**
 * Sets several query parameters at once; an empty value removes one. `push` adds a step to the browser's history.
 * The server is not asked, so read the parameters in client components.
 */
export function updateUrl(changes: Changes, { push = false }: { push?: boolean } = {}): void {
  const url = latestUrl();
  for (const [name, value] of Object.entries(changes)) {
    if (value === null || value === undefined || value === "") url.searchParams.delete(name);
    else url.searchParams.set(name, String(value));
  }
  addresses.add(url.href);
  window.addEventListener("popstate", endBurst, { once: true });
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
