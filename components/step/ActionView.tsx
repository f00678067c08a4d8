import type { ReactNode } from "react";
import type { Scope } from "@/lib/core/records/scope.ts";
import type { Action } from "@/lib/core/records/step.ts";
import { AgentText } from "../ui/AgentText.tsx";
import { DefinitionList } from "../ui/DefinitionList.tsx";
import { ScopeView } from "../ui/ScopeView.tsx";

/** The fields that hold an action's main text, in the order shown. */
const BODIES = ["goal", "command", "content", "args", "body"];
const SCOPES = ["scope", "reserved", "permits"];
const PROSE = ["task", "delegate", "message", "memory.write", "finish"];

function textOf(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value, null, 2);
}

function Value({ name, value }: { name: string; value: unknown }): ReactNode {
  if (SCOPES.includes(name)) return <ScopeView scope={value as Scope} />;
  if (name === "boundaries") return <AgentText text={(value as string[]).join("\n")} limit={600} />;
  if (name !== "labels" && name !== "rules") return <AgentText mono text={textOf(value)} limit={600} />;
  const lines = Object.entries(value as Record<string, object>).flatMap(([id, terms]) => [
    id,
    ...Object.entries(terms).map(([term, held]) => `  ${term}: ${[held].flat().join(", ") || "nobody"}`),
  ]);
  return <AgentText mono text={lines.join("\n")} limit={600} />;
}

/** An action that the server has already masked. */
export function ActionView({ action }: { action: Action }): ReactNode {
  const fields = Object.entries(action).filter(([name]) => name !== "type");
  const rest = fields.filter(([name]) => !BODIES.includes(name));
  return (
    <div className="flex flex-col gap-3">
      {fields
        .filter(([name, value]) => BODIES.includes(name) && value !== "")
        .map(([name, value]) => (
          <AgentText
            key={name}
            text={textOf(value)}
            mono={!PROSE.includes(action.type)}
            className="rounded-md border bg-subtle px-3 py-2"
          />
        ))}
      {rest.length > 0 && (
        <DefinitionList
          className="text-xs"
          items={rest.map(([name, value]) => ({ term: name, value: <Value name={name} value={value} /> }))}
        />
      )}
    </div>
  );
}
