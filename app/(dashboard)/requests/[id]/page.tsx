import type { Metadata } from "next";
import { notFound, redirect } from "next/navigation";
import type { ReactNode } from "react";
import { RequestPage } from "@/components/requests/RequestPage.tsx";
import { indexOfMotion } from "@/lib/core/records/motion.ts";
import { requireViewer } from "@/lib/server/auth/current.ts";
import { assertMotionInSight } from "@/lib/services/motions/motions-in-sight.ts";

export const metadata: Metadata = { title: "Request" };

export default async function Page({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  const { ledger } = await requireViewer({ sight: "filtered" });
  const { id } = await params;
  const index = indexOfMotion(id);
  const stored = index === undefined ? undefined : await ledger.store.record(index);
  if (stored?.record.kind !== "motion") notFound();
  await assertMotionInSight(ledger, id).catch(() => notFound());
  if (stored.record.body.kind !== "exception") redirect(`/motions/${id}`);
  return <RequestPage id={id} />;
}
