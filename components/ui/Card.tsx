import type { ReactNode } from "react";
import { classes } from "./classes.ts";

interface CardProps {
  title?: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
  footer?: ReactNode;
  /** No padding, for a table or list that runs to the edges. */
  flush?: boolean;
  /** 3 inside a Section. */
  level?: 2 | 3;
  id?: string;
  className?: string;
  children?: ReactNode;
}

export function Card(props: CardProps): ReactNode {
  const { title, description, actions, footer, flush, level = 2, id, className, children } = props;
  const Heading = `h${level}` as const;
  return (
    <section id={id} className={classes("flex min-w-0 flex-col rounded-lg border bg-surface shadow-card", className)}>
      {(title || actions) && (
        <div className="flex min-h-11 flex-wrap items-center justify-between gap-x-4 gap-y-2 border-b px-4 py-2">
          <div className="min-w-0 flex-1 basis-40">
            {title && <Heading className="font-semibold wrap-anywhere">{title}</Heading>}
            {description && <div className="text-xs text-muted">{description}</div>}
          </div>
          {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
        </div>
      )}
      <div className={classes("min-h-0 flex-1", flush ? "overflow-clip first:rounded-t-lg last:rounded-b-lg" : "p-4")}>
        {children}
      </div>
      {footer && <div className="rounded-b-lg border-t bg-subtle px-4 py-2 text-xs text-muted">{footer}</div>}
    </section>
  );
}
