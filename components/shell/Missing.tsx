import { SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { LinkButton } from "../ui/Button.tsx";
import { EmptyState } from "../ui/EmptyState.tsx";

export function Missing(): ReactNode {
  return (
    <EmptyState
      page
      icon={SearchX}
      title="Nothing is at this address"
      action={<LinkButton href="/">Go to the overview</LinkButton>}
    >
      The link may be mistyped, or belong to another ledger.
    </EmptyState>
  );
}
