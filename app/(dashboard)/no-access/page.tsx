import { Lock } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { LinkButton } from "@/components/ui/Button.tsx";
import { EmptyState } from "@/components/ui/EmptyState.tsx";
import { own } from "@/lib/core/records/json.ts";
import { NEEDS_FULL_SIGHT, WHO_MAY } from "@/lib/server/auth/viewer.ts";

export const metadata: Metadata = { title: "No access" };

export default async function NoAccessPage({
  searchParams,
}: {
  searchParams: Promise<{ needs?: string }>;
}): Promise<ReactNode> {
  const { needs } = await searchParams;
  return (
    <EmptyState
      page
      icon={Lock}
      title="Your access does not cover that page"
      action={<LinkButton href="/people">See who may do what</LinkButton>}
    >
      {own({ ...WHO_MAY, sight: NEEDS_FULL_SIGHT }, String(needs))} Access comes from the policy, and an amendment
      changes it.
    </EmptyState>
  );
}
