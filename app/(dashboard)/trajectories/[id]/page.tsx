import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { TrajectoryView } from "@/components/trajectory/TrajectoryView.tsx";
import { isHoldfastError } from "@/lib/core/records/errors.ts";
import { requireViewer } from "@/lib/server/auth/current.ts";
import { openTrajectory } from "@/lib/services/trajectories/open-trajectory.ts";

export const metadata: Metadata = { title: "Trajectory" };

export default async function TrajectoryPage({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  const { ledger } = await requireViewer({ sight: "filtered" });
  const id = decodeURIComponent((await params).id);
  const opening = await openTrajectory(ledger, id).catch((error: unknown) => {
    if (isHoldfastError(error, "not_found")) notFound();
    throw error;
  });
  return <TrajectoryView key={id} opening={opening} />;
}
