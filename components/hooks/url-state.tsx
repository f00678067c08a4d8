"use client";
import { usePathname, useSearchParams } from "next/navigation";
import { parseAsString } from "nuqs";
import { type unstable_AdapterInterface as Adapter, unstable_createAdapterProvider } from "nuqs/adapters/custom";
import {
  createContext,
  type ReactNode,
  startTransition,
  use,
  useLayoutEffect,
  useMemo,
  useOptimistic,
  useRef,
} from "react";

/** A text parameter for nuqs. It reads as "" when absent, and setting "" or null removes it. */
export const TEXT = parseAsString.withDefault("");

export function textParams<Name extends string>(names: readonly Name[]): Record<Name, typeof TEXT> {
  return Object.fromEntries(names.map((name) => [name, TEXT])) as Record<Name, typeof TEXT>;
}

const AdapterContext = createContext<Adapter | undefined>(undefined);
const NuqsProvider = unstable_createAdapterProvider(() => use(AdapterContext)!);

/**
 * Connects nuqs to Next's router. The adapter that comes with nuqs differs in two ways. It leaves `:` and `/` unescaped,
 * unlike our links. And it starts each change from `location`, where a busy router can put back an overtaken address.
 */
export function UrlStateProvider({ children }: { children: ReactNode }): ReactNode {
  const pathname = usePathname();
  // The address last asked for, until the router has caught up with it.
  const [searchParams, setSearchParams] = useOptimistic<URLSearchParams>(useSearchParams());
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
      updateUrl: (search, { history }) =>
        startTransition(() => {
          setSearchParams(search);
          const url = new URL(window.location.href);
          url.search = search.toString();
          window.history[`${history}State`](null, "", url);
        }),
    }),
    [pathname, searchParams, setSearchParams],
  );
  return (
    <AdapterContext value={adapter}>
      <NuqsProvider>{children}</NuqsProvider>
    </AdapterContext>
  );
}
