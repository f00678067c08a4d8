import type { Metadata } from "next";
import type { ReactNode } from "react";
import { ReviewScreen } from "@/components/review/ReviewScreen.tsx";
import { requireViewer } from "@/lib/server/auth/current.ts";

export const metadata: Metadata = { title: "Review" };

export default async function ReviewPage(): Promise<ReactNode> {
  await requireViewer({ sight: "filtered" });
  return <ReviewScreen />;
}
