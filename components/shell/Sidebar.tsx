"use client";
import { useMutation } from "@tanstack/react-query";
import {
  Bot,
  FileCheck,
  GitPullRequest,
  Hand,
  Hourglass,
  Inbox,
  LayoutDashboard,
  List,
  LogOut,
  Plug,
  Route,
  Scale,
  Search,
  TrendingUp,
  Users,
  UserSearch,
} from "lucide-react";
import Link from "next/link";
import { usePathname, useRouter } from "next/navigation";
import { type ReactNode, type SubmitEvent, useRef } from "react";
import { titleOf } from "@/lib/server/auth/viewer.ts";
import { withQuery } from "../hooks/api.ts";
import { useKeys } from "../hooks/useKeys.ts";
import { useViewer } from "../hooks/useViewer.ts";
import { WaitingCount } from "../requests/WaitingCount.tsx";
import { Avatar } from "../ui/Avatar.tsx";
import { Button } from "../ui/Button.tsx";
import { Input } from "../ui/Field.tsx";
import { Kbd } from "../ui/Kbd.tsx";
import { Logo } from "./Logo.tsx";
import { postAuth } from "./sign-in-client.ts";
import { ThemeToggle } from "./ThemeToggle.tsx";

const GROUPS = [
  {
    title: "Monitor",
    pages: [
      { href: "/", label: "Overview", icon: LayoutDashboard },
      { href: "/requests", label: "Requests", icon: Hand },
      { href: "/review", label: "Review", icon: Inbox },
      { href: "/trajectories", label: "Trajectories", icon: Route },
      { href: "/steps", label: "Steps", icon: List },
    ],
  },
  {
    title: "Govern",
    pages: [
      { href: "/motions", label: "Motions", icon: GitPullRequest },
      { href: "/policy", label: "Policy", icon: Scale },
      { href: "/agents", label: "Agents", icon: Bot },
      { href: "/people", label: "People", icon: Users },
      { href: "/subjects", label: "Subjects", icon: UserSearch },
      { href: "/retention", label: "Retention", icon: Hourglass },
    ],
  },
  {
    title: "Tools",
    pages: [
      { href: "/learning", label: "Learning", icon: TrendingUp },
      { href: "/evidence", label: "Evidence", icon: FileCheck },
      { href: "/connect", label: "Connect", icon: Plug },
    ],
  },
];

function Navigation({ onNavigate }: { onNavigate?: () => void }): ReactNode {
  const section = `/${usePathname().split("/")[1] ?? ""}`;
  return (
    <nav aria-label="Main" className="flex flex-1 flex-col gap-4 overflow-y-auto px-3 py-4">
      {GROUPS.map(({ title, pages }) => (
        <div key={title}>
          <div aria-hidden className="mb-1 px-2 text-2xs font-medium text-faint">
            {title}
          </div>
          <ul aria-label={title} className="flex flex-col gap-px">
            {pages.map(({ href, label, icon: Icon }) => (
              <li key={href}>
                <Link
                  href={href}
                  prefetch={false}
                  onClick={onNavigate}
                  aria-current={href === section ? "page" : undefined}
                  className="group flex h-9 items-center gap-2.5 rounded-md px-2 font-medium text-muted hover:bg-hover hover:text-ink aria-[current]:bg-hover aria-[current]:text-ink lg:h-7.5"
                >
                  <Icon className="size-4 text-faint group-aria-[current]:text-accent" />
                  {label}
                  {href === "/requests" && <WaitingCount className="ml-auto" />}
                </Link>
              </li>
            ))}
          </ul>
        </div>
      ))}
    </nav>
  );
}

function SearchBox({ onNavigate }: { onNavigate?: () => void }): ReactNode {
  const router = useRouter();
  const input = useRef<HTMLInputElement>(null);
  useKeys({ "/": () => input.current?.focus() });

  function search(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    router.push(withQuery("/steps", { q: input.current?.value.trim() }));
    // The results page has its own field, and `j` and `k` should work there at once.
    event.currentTarget.reset();
    input.current?.blur();
    onNavigate?.();
  }

  return (
    <form
      role="search"
      aria-label="Everywhere"
      action="/steps"
      onSubmit={search}
      className="relative mx-3 flex items-center"
    >
      <Search className="pointer-events-none absolute left-2 size-3.5 text-faint" />
      <Input
        ref={input}
        name="q"
        aria-label="Find an id, hash, path or host"
        placeholder="Id, hash, path, host"
        autoComplete="off"
        spellCheck={false}
        className="w-full border-b-line-strong px-7"
      />
      <span aria-hidden className="pointer-events-none absolute right-1.5 flex max-lg:hidden">
        <Kbd>/</Kbd>
      </span>
    </form>
  );
}

export interface PolicySummary {
  name: string | undefined;
  version: number;
  selfApproval: boolean;
}

export function Sidebar({ policy, onNavigate }: { policy: PolicySummary; onNavigate?: () => void }): ReactNode {
  const viewer = useViewer();
  const signOut = useMutation({
    mutationFn: () => postAuth("signout"),
    // A full load, so that nothing of this person's stays in memory.
    onSuccess: () => window.location.assign("/sign-in"),
  });
  return (
    <div className="flex h-full flex-col bg-canvas">
      <div className="flex h-14 shrink-0 items-center px-4">
        <Link href="/" prefetch={false} onClick={onNavigate} className="flex rounded">
          <Logo />
        </Link>
      </div>
      <SearchBox onNavigate={onNavigate} />
      <Navigation onNavigate={onNavigate} />
      <div className="flex items-center justify-between gap-2 pr-3 pb-3 pl-4 text-xs text-faint">
        <span title={`Version ${policy.version} of the policy is in force`} className="flex min-w-0 gap-1">
          <span className="truncate">{policy.name ?? "Policy"}</span>
          <span className="tabular-nums">v{policy.version}</span>
        </span>
        <ThemeToggle />
      </div>
      <div role="group" aria-label="Signed in" className="flex items-center gap-2.5 border-t p-3">
        <Avatar name={viewer.name} />
        <div className="min-w-0 flex-1">
          <div className="truncate leading-4 font-medium">{viewer.name}</div>
          <div className="text-xs text-faint">{titleOf(viewer)}</div>
        </div>
        <Button
          variant="ghost"
          icon={LogOut}
          aria-label="Sign out"
          title="Sign out"
          busy={signOut.isPending}
          onClick={() => signOut.mutate()}
        />
      </div>
      {signOut.isError && (
        <p role="alert" className="px-4 pb-3 text-xs text-danger">
          You are still signed in. Try again.
        </p>
      )}
    </div>
  );
}
