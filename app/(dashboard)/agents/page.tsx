import type { Metadata } from "next";
import type { ReactNode } from "react";
import { AgentsView } from "@/components/agents/AgentsView.tsx";

export const metadata: Metadata = { title: "Agents" };

export default function AgentsPage(): ReactNode {
  return <AgentsView />;
}
