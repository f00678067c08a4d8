import type { ReactNode } from "react";
import { CodeBlock } from "@/components/ui/CodeBlock.tsx";

/** An agent's link leads here first, and whoever founded with a key file may have no account yet. */
export function AnswerFromTerminal({ next, publicUrl }: { next: string; publicUrl: string }): ReactNode {
  const [isRequests, id] = /^\/requests(?:\/(m\d{1,15}))?$/.exec(next) ?? [];
  if (!isRequests) return null;
  return (
    <div className="flex flex-col gap-2 border-t pt-4">
      <p className="text-xs text-muted">
        With a key file you can answer from a terminal, without signing in. This shows your choices:
      </p>
      <CodeBlock code={`holdfast ${id ? `vote ${id}` : "requests"} --key me.key --url ${publicUrl}`} />
    </div>
  );
}
