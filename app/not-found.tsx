import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Missing } from "@/components/shell/Missing.tsx";

export const metadata: Metadata = { title: "Not found" };

export default function NotFoundPage(): ReactNode {
  return (
    <main>
      <Missing />
    </main>
  );
}
