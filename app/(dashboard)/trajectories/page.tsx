import type { Metadata } from "next";
import type { ReactNode } from "react";
import { TrajectoriesScreen } from "@/components/lists/TrajectoriesScreen.tsx";
import { requireViewer } from "@/lib/server/auth/current.ts";

export const metadata: Metadata = { title: "Trajectories" };

export default async function TrajectoriesPage(): Promise<ReactNode> {
  await requireViewer({ sight: "filtered" });
  return <TrajectoriesScreen />;
}
