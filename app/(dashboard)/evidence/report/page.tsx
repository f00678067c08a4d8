import type { Metadata } from "next";

export const metadata: Metadata = { title: "Oversight report" };

export { ReportPage as default } from "@/components/report/ReportPage.tsx";
