import type { Metadata } from "next";
import type { ReactNode } from "react";
import { StepsScreen } from "@/components/lists/StepsScreen.tsx";
import { requireViewer } from "@/lib/server/auth/current.ts";

export const metadata: Metadata = { title: "Steps" };

export default async function StepsPage(): Promise<ReactNode> {
  await requireViewer({ sight: "filtered" });
  return <StepsScreen />;
}
