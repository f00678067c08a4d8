import { CircleCheck, CircleDashed, CircleX } from "lucide-react";
import type { ReactNode } from "react";

const STATES = {
  holds: { icon: CircleCheck, label: "Verified", look: "text-success" },
  fails: { icon: CircleX, label: "Fails", look: "text-danger" },
  none: { icon: CircleDashed, label: "Nothing to verify", look: "text-faint" },
};

export const UNSIGNED = {
  gate: "Sent to the gate with only a bearer token, so the sender is the gate's word.",
  spans: "Made from trace spans, which nobody signs.",
  import: "Imported from a file by the operator.",
};

/** One item of a list of things that the server has checked. */
export function Proof({
  state,
  title,
  children,
}: {
  state: keyof typeof STATES;
  title: string;
  children?: ReactNode;
}): ReactNode {
  const { icon: Icon, label, look } = STATES[state];
  return (
    <li className="flex gap-2">
      <Icon role="img" aria-label={label} className={`mt-0.5 size-4 ${look}`} />
      <div className="min-w-0 flex-1 wrap-anywhere">
        <p className="font-medium">{title}</p>
        <div className="text-xs text-muted">{children}</div>
      </div>
    </li>
  );
}
