import type { Metadata } from "next";
import { headers } from "next/headers";
import type { ReactNode } from "react";
import { Founding } from "@/components/founding/Founding.tsx";
import { runtime as current } from "@/lib/server/runtime.ts";

export const metadata: Metadata = { title: "Found a ledger" };

export default async function FoundPage(): Promise<ReactNode> {
  // Keeps Next from rendering this at build time, when there is no server.
  await headers();
  return <Founding isFounded={current().ledger !== undefined} />;
}
