"use client";
import { useMutation } from "@tanstack/react-query";
import { LogOut } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { titleOf } from "@/lib/server/auth/viewer.ts";
import { useViewer } from "../hooks/useViewer.ts";
import { Avatar } from "../ui/Avatar.tsx";
import { Button } from "../ui/Button.tsx";
import { Logo } from "./Logo.tsx";
import { Navigation } from "./Navigation.tsx";
import { SearchBox } from "./SearchBox.tsx";
import { postAuth } from "./sign-in-client.ts";
import { ThemeToggle } from "./ThemeToggle.tsx";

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
