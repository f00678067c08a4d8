import type { ReactNode } from "react";

export function Or(): ReactNode {
  return (
    <div className="flex items-center gap-3 text-xs text-faint before:flex-1 before:border-t after:flex-1 after:border-t">
      or
    </div>
  );
}
