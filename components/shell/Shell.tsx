"use client";
import { useMutation, useQueryClient } from "@tanstack/react-query";
import { FlaskConical, Menu, X } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { titleOf, type Viewer } from "@/lib/server/auth/viewer.ts";
import { useModal } from "../hooks/useModal.ts";
import { useViewer, ViewerContext } from "../hooks/useViewer.ts";
import { usePulse } from "../requests/usePulse.ts";
import { WaitingLink } from "../requests/WaitingCount.tsx";
import { Button } from "../ui/Button.tsx";
import { Select } from "../ui/Field.tsx";
import { Notice } from "../ui/Notice.tsx";
import { LimitsNotice } from "./LimitsNotice.tsx";
import { Logo } from "./Logo.tsx";
import { type PolicySummary, Sidebar } from "./Sidebar.tsx";
import { postAuth } from "./sign-in-client.ts";

function DemoBanner({ people }: { people: Viewer[] }): ReactNode {
  const viewer = useViewer();
  const router = useRouter();
  const queries = useQueryClient();
  const become = useMutation({
    mutationFn: (person: string) => postAuth("callback/demo", { person }),
    onSuccess: () => {
      router.refresh();
      void queries.resetQueries();
    },
  });
  return (
    <section
      aria-label="Demo"
      className="flex flex-wrap items-center gap-x-4 gap-y-1 border-b border-accent/20 bg-accent-soft px-4 py-1 lg:px-8"
    >
      <p className="flex min-w-0 flex-1 items-center gap-2.5">
        <FlaskConical className="size-4 text-accent" />
        <span>
          <strong className="font-medium">Demo.</strong>{" "}
          <span className="text-muted max-md:hidden">
            These people are fictional, and anyone here can act as any of them.
          </span>
        </span>
      </p>
      {become.error && (
        <p role="alert" className="text-xs text-danger">
          {become.error.message}
        </p>
      )}
      <label className="flex min-w-0 items-center gap-2 print:hidden">
        <span className="shrink-0 text-xs text-muted">Acting as</span>
        <Select
          value={become.isPending ? become.variables : viewer.id}
          onChange={(event) => become.mutate(event.target.value)}
          className="max-sm:w-48"
        >
          {people.map((person) => (
            <option key={person.id} value={person.id}>
              {person.name} · {titleOf(person)}
            </option>
          ))}
        </Select>
      </label>
    </section>
  );
}

interface ShellProps {
  viewer: Viewer;
  policy: PolicySummary;
  /** Given only in the demo. */
  demoPeople?: Viewer[];
  /** Stands above every page, for the ledger's health: a `<Notice banner>`, or nothing. */
  banner?: ReactNode;
  children: ReactNode;
}

function PhoneBar({ policy }: { policy: PolicySummary }): ReactNode {
  const [open, setOpen] = useState(false);
  const close = (): void => setOpen(false);
  return (
    <header className="sticky top-0 z-30 flex h-12 items-center gap-1 border-b bg-surface px-1 lg:hidden print:hidden">
      <Button
        variant="ghost"
        size="lg"
        icon={Menu}
        aria-label="Open the menu"
        onClick={() => setOpen(true)}
        className="*:size-5"
      />
      <Logo />
      <WaitingLink />
      <dialog
        {...useModal(open, close)}
        aria-label="Menu"
        onClick={(event) => event.target === event.currentTarget && close()}
        className="h-dvh max-h-none w-72 border-r text-ink shadow-overlay"
      >
        {open && (
          <>
            <Button
              data-autofocus
              variant="ghost"
              icon={X}
              aria-label="Close the menu"
              onClick={close}
              className="absolute top-3 right-3"
            />
            <Sidebar policy={policy} onNavigate={close} />
          </>
        )}
      </dialog>
    </header>
  );
}

export function Shell({ viewer, policy, demoPeople, banner, children }: ShellProps): ReactNode {
  usePulse();
  return (
    <ViewerContext value={viewer}>
      <a
        href="#content"
        className="fixed top-2 left-2 z-50 rounded-md bg-accent px-3 py-1.5 font-medium text-on-accent not-focus:sr-only"
      >
        Skip to the content
      </a>
      <aside aria-label="Sidebar" className="fixed inset-y-0 left-0 z-30 w-56 border-r max-lg:hidden print:hidden">
        <Sidebar policy={policy} />
      </aside>
      <div className="flex min-h-dvh flex-col lg:pl-56 print:block print:pl-0">
        <PhoneBar policy={policy} />
        {demoPeople && <DemoBanner people={demoPeople} />}
        <section aria-label="Notices" className="empty:hidden">
          {banner}
          {viewer.limits && <LimitsNotice limits={viewer.limits} />}
          {policy.selfApproval && (
            <Notice banner tone="warning" title="Self-approval is on.">
              Whoever proposes a motion may also approve it, and so may the owner of a proposing agent.
            </Notice>
          )}
        </section>
        {/* The key drops what one person had open, such as a revealed value, when the demo switches to another. */}
        <main
          key={viewer.id}
          id="content"
          tabIndex={-1}
          className="mx-auto flex w-full max-w-[100rem] min-w-0 flex-1 flex-col gap-5 px-4 py-5 outline-none lg:px-8 lg:py-6 print:p-0"
        >
          {children}
        </main>
      </div>
    </ViewerContext>
  );
}
