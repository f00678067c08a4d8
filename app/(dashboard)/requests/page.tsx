import type { Metadata } from "next";
import type { ReactNode } from "react";
import { RequestsPage } from "@/components/requests/RequestsPage.tsx";

export const metadata: Metadata = { title: "Requests" };

export default function Page(): ReactNode {
  return <RequestsPage />;
}
