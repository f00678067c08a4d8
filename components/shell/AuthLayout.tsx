import type { ReactNode } from "react";
import { Logo } from "./Logo.tsx";
import { ThemeToggle } from "./ThemeToggle.tsx";

interface AuthLayoutProps {
  title: ReactNode;
  description?: ReactNode;
  footer?: ReactNode;
  wide?: boolean;
  children?: ReactNode;
}

/** The frame of the pages that come before sign-in. */
export function AuthLayout({ title, description, footer, wide, children }: AuthLayoutProps): ReactNode {
  return (
    <div className="min-h-dvh bg-canvas">
      <header className="flex h-14 items-center justify-between px-4">
        <Logo />
        <ThemeToggle />
      </header>
      <main className={`mx-auto px-4 pt-[7dvh] pb-16 ${wide ? "max-w-3xl" : "max-w-[27rem]"}`}>
        <div className="flex flex-col gap-5 rounded-xl border bg-surface p-5 shadow-card sm:p-7">
          <div>
            <h1 className="text-xl font-semibold tracking-tight wrap-anywhere">{title}</h1>
            {description && <p className="mt-1 text-muted">{description}</p>}
          </div>
          {children}
        </div>
        {footer && <p className="mt-4 px-4 text-center text-xs/5 text-muted">{footer}</p>}
      </main>
    </div>
  );
}
