import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Evidence } from "@/components/evidence/Evidence.tsx";
import { PageHeader } from "@/components/ui/PageHeader.tsx";

export const metadata: Metadata = { title: "Evidence" };

export default function EvidencePage(): ReactNode {
  return (
    <>
      <PageHeader
        title="Evidence"
        description="Hand over records that an outsider can check without trusting this server."
      />
      <Evidence />
    </>
  );
}
