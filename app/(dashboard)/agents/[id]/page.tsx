import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { AgentView } from "@/components/agents/AgentView.tsx";
import { ID_PATTERN } from "@/lib/core/records/names.ts";

interface AgentPageProps {
  params: Promise<{ id: string }>;
}

/** Of an id's characters, only these two are escaped in a path. */
async function idIn({ params }: AgentPageProps): Promise<string> {
  const id = (await params).id.replace(/%3A/gi, ":").replaceAll("%40", "@");
  return ID_PATTERN.test(id) ? id : notFound();
}

export async function generateMetadata(props: AgentPageProps): Promise<Metadata> {
  return { title: `Agent ${await idIn(props)}` };
}

export default async function AgentPage(props: AgentPageProps): Promise<ReactNode> {
  return <AgentView id={await idIn(props)} />;
}
