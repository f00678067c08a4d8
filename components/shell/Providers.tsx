"use client";
import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { createContext, type ReactNode, useEffect, useState } from "react";
import { isHoldfastError } from "@/lib/core/records/errors.ts";
import { type Theme, THEME_COOKIE } from "./theme.ts";

export const ThemeContext = createContext<[Theme, (theme: Theme) => void]>(["system", (): void => undefined]);

// Zod tries `new Function` unless told not to, which the content security policy would report.
if (typeof window !== "undefined") {
  const shared = globalThis as { __zod_globalConfig?: object };
  Object.assign((shared.__zod_globalConfig ??= {}), { jitless: true });
}

function createQueryClient(): QueryClient {
  // A refusal would only be repeated. The server may be on this machine, so being offline is no reason to wait.
  const retry = (failures: number, error: Error): boolean =>
    failures < 2 && (isHoldfastError(error, "unavailable") || isHoldfastError(error, "busy"));
  return new QueryClient({
    defaultOptions: { queries: { retry, networkMode: "always" }, mutations: { networkMode: "always" } },
  });
}

export function Providers({ savedTheme, children }: { savedTheme: Theme; children: ReactNode }): ReactNode {
  const [queries] = useState(createQueryClient);
  const [theme, setTheme] = useState(savedTheme);

  // Browser tests wait for this before they click.
  useEffect(() => document.documentElement.setAttribute("data-live", ""), []);

  function chooseTheme(chosen: Theme): void {
    setTheme(chosen);
    document.documentElement.setAttribute("data-theme", chosen);
    document.cookie = `${THEME_COOKIE}=${chosen}; path=/; max-age=31536000; samesite=lax`;
  }

  return (
    <QueryClientProvider client={queries}>
      <ThemeContext value={[theme, chooseTheme]}>{children}</ThemeContext>
    </QueryClientProvider>
  );
}
