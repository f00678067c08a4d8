"use client";
import type { ReactNode } from "react";
import { Failure } from "@/components/shell/Failure.tsx";

export default function ErrorPage({ error }: { error: Error }): ReactNode {
  return (
    <main>
      <Failure error={error} />
    </main>
  );
}
