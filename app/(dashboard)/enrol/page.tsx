import type { Metadata } from "next";
import type { ReactNode } from "react";
import { EnrolView } from "@/components/enrol/EnrolView.tsx";
import { requireViewer } from "@/lib/server/auth/current.ts";

export const metadata: Metadata = { title: "Enrol a laptop" };

export default async function EnrolPage(): Promise<ReactNode> {
  const { settings } = await requireViewer({ sight: "common" });
  return <EnrolView publicUrl={settings.publicUrl} />;
}
