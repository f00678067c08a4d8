import type { Metadata } from "next";
import type { ReactNode } from "react";
import { SubjectsPage } from "@/components/subjects/SubjectsPage.tsx";

export const metadata: Metadata = { title: "Subjects" };

export default function Page(): ReactNode {
  return <SubjectsPage />;
}
