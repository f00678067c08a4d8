"use client";
import { type ReactNode, useState } from "react";
import { AuthLayout } from "../shell/AuthLayout.tsx";
import { LinkButton } from "../ui/Button.tsx";
import { Notice } from "../ui/Notice.tsx";
import { Skeleton } from "../ui/Skeleton.tsx";
import { Ceremony } from "./Ceremony.tsx";
import { Founded } from "./Founded.tsx";
import { PlanForm } from "./PlanForm.tsx";
import { useFoundingToken, useFoundingView } from "./useFounding.ts";

export function Founding({ isFounded }: { isFounded: boolean }): ReactNode {
  const token = useFoundingToken();
  const { data: view, error } = useFoundingView(token);
  const [isEditing, setEditing] = useState(false);
  if (!view && token !== "" && !error) {
    return (
      <AuthLayout title="Found a ledger">
        <Skeleton />
      </AuthLayout>
    );
  }
  if (!view && isFounded) {
    return (
      <AuthLayout
        title="This ledger is already founded"
        description="Its policy and its people change only by amendment."
      >
        <LinkButton href="/sign-in" size="lg">
          Go to sign-in
        </LinkButton>
      </AuthLayout>
    );
  }
  if (!view) {
    return (
      <AuthLayout
        title="No ledger is founded here yet"
        description="Founding names the people who govern this gate, so it takes a private link."
      >
        {error && <Notice tone="danger">{error.message}</Notice>}
        <p>
          Open the link that <code>holdfast serve</code> printed when it started. Or found the ledger from a terminal,
          with <code>holdfast init</code>.
        </p>
      </AuthLayout>
    );
  }
  if (view.founded) return <Founded founded={view.founded} founders={view.founders} />;
  if (!view.plan || isEditing)
    return <PlanForm plan={view.plan} starter={view.starter} onSaved={() => setEditing(false)} />;
  return <Ceremony view={view} plan={view.plan} error={error} onEdit={() => setEditing(true)} />;
}
