import type { Metadata } from "next";
import type { ReactNode } from "react";
import { PageHeader } from "@/components/ui/PageHeader.tsx";
import { requireViewer } from "@/lib/server/auth/current.ts";

export const metadata: Metadata = { title: "Overview" };

export default async function OverviewPage(): Promise<ReactNode> {
  const viewer = await requireViewer();
  return <PageHeader title="Overview" description={`Signed in as ${viewer.name}.`} />;
}
