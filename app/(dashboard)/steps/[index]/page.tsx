import { FileQuestion, ShieldAlert } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { StepView } from "@/components/step/StepView.tsx";
import { LinkButton } from "@/components/ui/Button.tsx";
import { EmptyState } from "@/components/ui/EmptyState.tsx";
import { isHoldfastError } from "@/lib/core/records/errors.ts";
import { requireViewer } from "@/lib/server/auth/current.ts";
import { accountOf, type StepAccount } from "@/lib/services/steps/explain-step.ts";
import { parseIndex } from "@/lib/services/steps/read-step.ts";

export const metadata: Metadata = { title: "Step" };

export default async function StepPage({ params }: { params: Promise<{ index: string }> }): Promise<ReactNode> {
  const { ledger } = await requireViewer({ sight: "filtered" });
  let account: StepAccount;
  try {
    account = await accountOf(ledger, parseIndex((await params).index));
  } catch (error) {
    if (!isHoldfastError(error) || !["corrupt", "not_found"].includes(error.code)) throw error;
    const isAltered = error.code === "corrupt";
    return (
      <EmptyState
        page
        icon={isAltered ? ShieldAlert : FileQuestion}
        title={isAltered ? "This step cannot be shown" : "No step is here"}
        action={<LinkButton href="/steps">Search the steps</LinkButton>}
      >
        {error.message}
      </EmptyState>
    );
  }
  return <StepView key={account.record.index} account={account} />;
}
