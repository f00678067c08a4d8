import type { Metadata } from "next";
import { cookies } from "next/headers";
import type { ReactNode } from "react";
import { Providers } from "@/components/shell/Providers.tsx";
import { THEME_COOKIE, themeOf } from "@/components/shell/theme.ts";
import "./globals.css";

// Every page carries its own response's nonce, so none can be rendered ahead of time.
export const dynamic = "force-dynamic";

export const metadata: Metadata = {
  title: { default: "Holdfast", template: "%s · Holdfast" },
  robots: { index: false },
};

export default async function RootLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const theme = themeOf((await cookies()).get(THEME_COOKIE)?.value);
  return (
    <html lang="en" data-theme={theme}>
      <head>
        {/* Not in `metadata`, whose tags a refresh replaces: without an icon, a browser asks for /favicon.ico. */}
        <link rel="icon" href="/icon.svg" />
      </head>
      <body>
        <Providers savedTheme={theme}>{children}</Providers>
      </body>
    </html>
  );
}
