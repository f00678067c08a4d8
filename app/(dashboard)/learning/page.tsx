import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Learner } from "@/components/learning/Learner.tsx";
import { Repairs } from "@/components/learning/Repairs.tsx";
import { Rollouts } from "@/components/learning/Rollouts.tsx";
import { PageHeader } from "@/components/ui/PageHeader.tsx";

export const metadata: Metadata = { title: "Learning" };

export default function LearningPage(): ReactNode {
  return (
    <>
      <PageHeader title="Learning" description="Agents improve inside the rules. The rules improve only by a vote." />
      <Rollouts />
      <Repairs />
      <Learner />
    </>
  );
}
