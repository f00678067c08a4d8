"use client";
import { usePathname, useSearchParams } from "next/navigation";
import { parseAsString } from "nuqs";
import { type unstable_AdapterInterface as Adapter, unstable_createAdapterProvider } from "nuqs/adapters/custom";
import { createContext, type ReactNode, use, useEffect, useLayoutEffect, useMemo, useRef, useState } from "react";
import { flushSync } from "react-dom";

/** A text parameter for nuqs. It reads as "" when absent, and setting "" or null removes it. */
export const TEXT = parseAsString.withDefault("");

export function textParams<Name extends string>(names: readonly Name[]): Record<Name, typeof TEXT> {
  return Object.fromEntries(names.map((name) => [name, TEXT])) as Record<Name, typeof TEXT>;
}

const QUIET_MS = 1000;

const AdapterContext = createContext<Adapter | undefined>(undefined);
const NuqsProvider = unstable_createAdapterProvider(() => use(AdapterContext)!);

/**
 * Connects nuqs to Next's router. The adapter that comes with nuqs differs in two ways. It leaves `:` and `/` unescaped,
 * unlike our links. And it starts each change from `location`, where a busy router can put back an overtaken address.
 */
export function UrlStateProvider({ children }: { children: ReactNode }): ReactNode {
  const pathname = usePathname();
  const routerAddress = `${pathname}?${useSearchParams()}`;
  // The addresses of a run of quick changes. While the router shows any of them, the last one counts.
  const [recent, setRecent] = useState<string[]>([]);
  if (recent.length > 0 && !recent.includes(routerAddress)) setRecent([]);
  useEffect(() => {
    if (recent.length === 0) return;
    const forget = (): void => setRecent([]);
    const timer = setTimeout(forget, QUIET_MS);
    window.addEventListener("popstate", forget);
    return (): void => {
      clearTimeout(timer);
      window.removeEventListener("popstate", forget);
    };
  }, [recent, routerAddress]);

  const address = recent.at(-1) ?? routerAddress;
  const searchParams = useMemo(() => new URLSearchParams(address.split("?")[1]), [address]);
  const latest = useRef(searchParams);
  useLayoutEffect(() => {
    latest.current = searchParams;
  }, [searchParams]);
  const adapter = useMemo(
    (): Adapter => ({
      pathname,
      searchParams,
      // No throttling: a delayed change of the address would cancel a navigation that began meanwhile.
      rateLimitFactor: 0,
      getSearchParamsSnapshot: () => new URLSearchParams(latest.current),
      updateUrl(search, { history }): void {
        const url = new URL(window.location.href);
        url.search = search.toString();
        const addresses = [`${pathname}?${latest.current}`, `${pathname}?${search}`];
        flushSync(() => setRecent((earlier) => [...earlier, ...addresses]));
        window.history[`${history}State`](null, "", url);
      },
    }),
    [pathname, searchParams],
  );
  return (
    <AdapterContext value={adapter}>
      <NuqsProvider>{children}</NuqsProvider>
    </AdapterContext>
  );
}
