"use client";
import {
  Bot,
  FileCheck,
  GitPullRequest,
  Inbox,
  LayoutDashboard,
  List,
  Plug,
  Route,
  Scale,
  TrendingUp,
  Users,
} from "lucide-react";
import Link from "next/link";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";

const GROUPS = [
  {
    title: "Monitor",
    pages: [
      { href: "/", label: "Overview", icon: LayoutDashboard },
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

export function Navigation({ onNavigate }: { onNavigate?: () => void }): ReactNode {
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
                </Link>
              </li>
            ))}
          </ul>
        </div>
      ))}
    </nav>
  );
}
