import { CircleAlert, CircleCheck, Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { classes } from "./classes.ts";

const TONES = {
  info: { icon: Info, box: "bg-subtle", mark: "text-muted" },
  success: { icon: CircleCheck, box: "border-success/25 bg-success-soft", mark: "text-success" },
  warning: { icon: TriangleAlert, box: "border-warning/25 bg-warning-soft", mark: "text-warning" },
  danger: { icon: CircleAlert, box: "border-danger/25 bg-danger-soft", mark: "text-danger" },
};

interface NoticeProps {
  tone?: keyof typeof TONES;
  title?: ReactNode;
  action?: ReactNode;
  /** A strip from edge to edge, as at the top of the shell. */
  banner?: boolean;
  className?: string;
  children?: ReactNode;
}

export function Notice({ tone = "info", title, action, banner, className, children }: NoticeProps): ReactNode {
  const { icon: Icon, box, mark } = TONES[tone];
  const shape = banner ? "border-b px-4 py-2 lg:px-8" : "rounded-lg border px-3 py-2.5";
  return (
    <div
      role={tone === "danger" ? "alert" : "status"}
      className={classes("flex flex-wrap items-center gap-x-4 gap-y-2", shape, box, className)}
    >
      <div className="flex min-w-0 flex-1 basis-56 gap-2.5">
        <Icon className={classes("mt-0.5 size-4", mark)} />
        <div className={classes("min-w-0 flex-1 wrap-anywhere", banner && "*:inline")}>
          {title && <div className="font-medium">{title} </div>}
          {children && <div className={title ? "text-muted" : undefined}>{children}</div>}
        </div>
      </div>
      {action}
    </div>
  );
}
