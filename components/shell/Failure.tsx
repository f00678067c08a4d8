"use client";
import { CircleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "../ui/Button.tsx";
import { EmptyState } from "../ui/EmptyState.tsx";

export function Failure({ error }: { error: Error & { digest?: string } }): ReactNode {
  return (
    <EmptyState
      page
      icon={CircleAlert}
      title="This page could not be shown"
      action={<Button onClick={() => window.location.reload()}>Try again</Button>}
    >
      Something went wrong while it was loading.
      {error.digest && (
        <>
          {" "}
          The server’s log has the cause, under <code className="text-xs">{error.digest}</code>.
        </>
      )}
    </EmptyState>
  );
}
