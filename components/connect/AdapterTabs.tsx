"use client";
import { Eye, ShieldCheck } from "lucide-react";
import { useQueryState } from "nuqs";
import type { ReactNode } from "react";
import { TEXT } from "../hooks/url-state.tsx";
import { Badge } from "../ui/Badge.tsx";
import { CodeBlock } from "../ui/CodeBlock.tsx";
import { Tabs } from "../ui/Tabs.tsx";
import type { Adapter } from "./adapters.ts";

export function AdapterTabs({ adapters }: { adapters: Adapter[] }): ReactNode {
  const [wanted, setWanted] = useQueryState("adapter", TEXT);
  const { id, canEnforce, summary, snippets, cannotSee, manual } =
    adapters.find((one) => one.id === wanted) ?? adapters[0]!;
  return (
    <Tabs label="Adapters" tabs={adapters} value={id} onChange={setWanted}>
      <p>
        <Badge tone="outline" icon={canEnforce ? ShieldCheck : Eye} className="mr-2">
          {canEnforce ? "Can enforce" : "Only observes"}
        </Badge>
        {summary}
      </p>
      {snippets.map(({ title, code }) => (
        <CodeBlock key={title} title={title} code={code} />
      ))}
      <p className="text-xs text-muted">
        {cannotSee} The manual is <code className="font-mono">{manual}</code> in the package.
      </p>
    </Tabs>
  );
}
