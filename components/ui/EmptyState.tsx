import { Inbox, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

interface EmptyStateProps {
  icon?: LucideIcon;
  title: ReactNode;
  /** What to do next. */
  children?: ReactNode;
  action?: ReactNode;
  /** The title is the page's `h1`, where there is nothing else on it. */
  page?: boolean;
}

export function EmptyState({ icon: Icon = Inbox, title, children, action, page }: EmptyStateProps): ReactNode {
  const Title = page ? "h1" : "p";
  return (
    <div className={`flex flex-col items-center px-6 text-center ${page ? "py-[18dvh]" : "py-12"}`}>
      <span className="mb-3 flex size-10 items-center justify-center rounded-lg border bg-subtle text-muted">
        <Icon className="size-5" />
      </span>
      <Title className="text-base font-semibold">{title}</Title>
      {children && <div className="mt-1 max-w-md text-muted">{children}</div>}
      {action && <div className="mt-4 flex flex-wrap justify-center gap-2">{action}</div>}
    </div>
  );
}
