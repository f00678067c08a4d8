import type { Metadata } from "next";
import type { ReactNode } from "react";
import { PolicyView } from "@/components/policy/PolicyView.tsx";

export const metadata: Metadata = { title: "Policy" };

export default function PolicyPage(): ReactNode {
  return <PolicyView />;
}
