import type { Metadata } from "next";
import type { ReactNode } from "react";
import { EnrolView } from "@/components/enrol/EnrolView.tsx";
import { foundedRuntime, requireViewer } from "@/lib/server/auth/current.ts";

export const metadata: Metadata = { title: "Enrol a laptop" };

export default async function EnrolPage(): Promise<ReactNode> {
  await requireViewer();
  return <EnrolView publicUrl={foundedRuntime().settings.publicUrl} />;
}
