import { ChevronRight } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";

interface PageHeaderProps {
  title: ReactNode;
  description?: ReactNode;
  /** The pages above this one. */
  breadcrumbs?: { label: string; href: string }[];
  /** Shown beside the title, such as a status. */
  badge?: ReactNode;
  actions?: ReactNode;
  /** A row of facts or filters under the title. */
  children?: ReactNode;
}

/** Holds the page's one `h1`. The shell pads the page and spaces its top-level children. */
export function PageHeader({ title, description, breadcrumbs, badge, actions, children }: PageHeaderProps): ReactNode {
  return (
    <header className="flex flex-col gap-2">
      {breadcrumbs && (
        <nav aria-label="Breadcrumbs" className="flex flex-wrap items-center gap-1 text-xs text-muted print:hidden">
          {breadcrumbs.map(({ label, href }) => (
            <Link key={href} href={href} className="flex min-h-6 min-w-0 items-center gap-1 hover:text-ink">
              <span className="truncate">{label}</span>
              <ChevronRight className="size-3 text-faint" />
            </Link>
          ))}
        </nav>
      )}
      <div className="flex flex-wrap items-start justify-between gap-x-6 gap-y-3">
        <div className="min-w-0 flex-1 basis-72">
          <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
            <h1 className="min-w-0 text-xl font-semibold tracking-tight wrap-anywhere">{title}</h1>
            {badge}
          </div>
          {description && <div className="mt-1 max-w-3xl text-muted">{description}</div>}
        </div>
        {actions && <div className="flex flex-wrap items-center gap-2 print:hidden">{actions}</div>}
      </div>
      {children}
    </header>
  );
}
