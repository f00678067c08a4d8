"use client";
import { ChevronDown } from "lucide-react";
import { type ComponentProps, createContext, type ReactNode, useContext, useId } from "react";
import { classes } from "./classes.ts";

const ControlAttributes = createContext<Pick<ComponentProps<"input">, "id" | "aria-describedby" | "aria-invalid">>({});

// 16px on a phone, where a smaller field makes Safari zoom in.
const CONTROL =
  "min-w-0 rounded-md border border-line-strong border-b-field bg-surface text-ink -outline-offset-1 placeholder:text-faint disabled:opacity-60 aria-invalid:border-danger max-sm:text-[16px]";

interface FieldProps {
  label: ReactNode;
  hint?: ReactNode;
  error?: ReactNode;
  className?: string;
  /** One Input, Select or Textarea, which is tied to the label, hint and error. */
  children: ReactNode;
}

export function Field({ label, hint, error, className, children }: FieldProps): ReactNode {
  const id = useId();
  const attributes = {
    id,
    "aria-describedby": error || hint ? `${id}-note` : undefined,
    "aria-invalid": error ? true : undefined,
  };
  return (
    <div className={classes("flex min-w-0 flex-col gap-1.5", className)}>
      <label htmlFor={id} className="text-xs font-medium">
        {label}
      </label>
      <ControlAttributes value={attributes}>{children}</ControlAttributes>
      {(error || hint) && (
        <div
          id={`${id}-note`}
          role={error ? "alert" : undefined}
          className={classes("text-xs", error ? "text-danger" : "text-muted")}
        >
          {error || hint}
        </div>
      )}
    </div>
  );
}

/** Outside a Field, each control needs an `aria-label`. */
export function Input({ className, ...rest }: ComponentProps<"input">): ReactNode {
  return <input {...useContext(ControlAttributes)} className={classes(CONTROL, "h-8 px-2.5", className)} {...rest} />;
}

export function Textarea({ className, ...rest }: ComponentProps<"textarea">): ReactNode {
  const look = classes(CONTROL, "w-full px-2.5 py-1.5", className);
  return <textarea rows={3} {...useContext(ControlAttributes)} className={look} {...rest} />;
}

export function Select({ className, ...rest }: ComponentProps<"select">): ReactNode {
  const look = classes(CONTROL, "h-8 w-full appearance-none truncate pr-7 pl-2.5");
  return (
    <span className={classes("relative inline-flex max-w-full min-w-0 items-center", className)}>
      <select {...useContext(ControlAttributes)} className={look} {...rest} />
      <ChevronDown className="pointer-events-none absolute right-2 size-3.5 text-faint" />
    </span>
  );
}
