import type { Metadata } from "next";
import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { MotionsPage } from "@/components/motions/MotionsPage.tsx";

export const metadata: Metadata = { title: "Motions" };

export default async function Page({
  searchParams,
}: {
  searchParams: Promise<Record<string, unknown>>;
}): Promise<ReactNode> {
  // Webhooks that were already sent link here for an agent's exceptions.
  const { agent, kind } = await searchParams;
  if (typeof agent === "string") redirect(`/requests?${new URLSearchParams({ agent })}`);
  if (kind === "exception") redirect("/requests");
  return <MotionsPage />;
}
