import { EyeOff, Plug, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { useViewer } from "../hooks/useViewer.ts";
import { LinkButton } from "../ui/Button.tsx";
import { EmptyState } from "../ui/EmptyState.tsx";

export function NothingYet({ what }: { what: string }): ReactNode {
  if (useViewer().limits) {
    return (
      <EmptyState icon={EyeOff} title={`No ${what} that you can see`}>
        The policy limits what you see, and an amendment changes that.
      </EmptyState>
    );
  }
  const action = (
    <LinkButton href="/connect" variant="primary">
      Connect an agent
    </LinkButton>
  );
  return (
    <EmptyState icon={Plug} title={`No ${what} yet`} action={action}>
      Connect an agent, or load traces that you already have with{" "}
      <code className="font-mono text-xs">holdfast import</code>.
    </EmptyState>
  );
}

export function NoMatch({ what, clearHref }: { what: string; clearHref: string }): ReactNode {
  return (
    <EmptyState
      icon={SearchX}
      title={`No ${what} match`}
      action={<LinkButton href={clearHref}>Clear the filters</LinkButton>}
    >
      Search takes a whole id, path, folder, file name, host or tool, or the first eight digits of a hash. It never
      looks at what agents wrote.
    </EmptyState>
  );
}
