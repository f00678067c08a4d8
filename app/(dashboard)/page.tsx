import type { Metadata } from "next";
import type { ReactNode } from "react";
import { OverviewScreen } from "@/components/overview/OverviewScreen.tsx";
import { requireViewer } from "@/lib/server/auth/current.ts";

export const metadata: Metadata = { title: "Overview" };

export default async function OverviewPage(): Promise<ReactNode> {
  await requireViewer({ sight: "filtered" });
  return <OverviewScreen />;
}
