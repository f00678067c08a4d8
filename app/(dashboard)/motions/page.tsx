import type { Metadata } from "next";
import type { ReactNode } from "react";
import { MotionsPage } from "@/components/motions/MotionsPage.tsx";

export const metadata: Metadata = { title: "Motions" };

export default function Page(): ReactNode {
  return <MotionsPage />;
}
