import { LoaderCircle, type LucideIcon } from "lucide-react";
import Link from "next/link";
import type { ComponentProps, ReactNode } from "react";
import { classes } from "./classes.ts";

const VARIANTS = {
  primary: "border-transparent bg-accent text-on-accent shadow-card hover:bg-accent/90",
  secondary: "border-line-strong bg-surface text-ink shadow-card hover:bg-subtle aria-pressed:bg-hover",
  ghost: "border-transparent text-muted hover:bg-hover hover:text-ink aria-pressed:bg-hover aria-pressed:text-ink",
  danger: "border-danger/40 bg-surface text-danger shadow-card hover:bg-danger-soft",
};
const SIZES = {
  sm: { labelled: "h-7 px-2 text-xs", square: "size-7" },
  md: { labelled: "h-8 px-3 text-sm", square: "size-8" },
  lg: { labelled: "h-10 px-4 text-base", square: "size-10" },
};

interface Look {
  variant?: keyof typeof VARIANTS;
  size?: keyof typeof SIZES;
  /** A button with only an icon needs an `aria-label`. */
  icon?: LucideIcon;
  className?: string;
  children?: ReactNode;
}

function buttonClasses({ variant = "secondary", size = "md", className, children }: Look): string {
  return classes(
    "inline-flex shrink-0 items-center justify-center gap-1.5 rounded-md border font-medium whitespace-nowrap",
    "transition-colors select-none disabled:pointer-events-none disabled:opacity-50 print:hidden",
    VARIANTS[variant],
    SIZES[size][children === undefined ? "square" : "labelled"],
    className,
  );
}

export function Button(props: Look & ComponentProps<"button"> & { busy?: boolean }): ReactNode {
  const { variant, size, icon: Icon, className, children, busy, disabled, ...rest } = props;
  return (
    <button
      type="button"
      disabled={disabled || busy}
      aria-busy={busy || undefined}
      className={buttonClasses({ variant, size, className, children })}
      {...rest}
    >
      {busy ? <LoaderCircle className="size-3.5 animate-spin" /> : Icon && <Icon className="size-3.5" />}
      {children}
    </button>
  );
}

/** With `download` it is a plain link, which the router leaves alone. */
export function LinkButton(props: Look & ComponentProps<"a"> & { href: string }): ReactNode {
  const { variant, size, icon: Icon, className, children, ...rest } = props;
  const Anchor = rest.download === undefined ? Link : "a";
  return (
    <Anchor className={buttonClasses({ variant, size, className, children })} {...rest}>
      {Icon && <Icon className="size-3.5" />}
      {children}
    </Anchor>
  );
}
