import type { ReactNode } from "react";
import type { FindingCode } from "@/lib/core/records/decision.ts";
import type { GrantLink } from "@/lib/services/trajectories/link-grants.ts";
import { Badge } from "../ui/Badge.tsx";
import { formatCount } from "../ui/format.ts";
import { ScopeView } from "../ui/ScopeView.tsx";
import { Time } from "../ui/Time.tsx";

const LAPSES: Partial<Record<FindingCode, string>> = {
  ended: "Ended",
  erased: "Erased",
  expired: "Expired",
  used_up: "Used up",
  revoked: "Revoked",
  suspended: "Suspended",
  not_holder: "Not held",
};

export function GrantState({ grant: { id, lapse } }: { grant: GrantLink }): ReactNode {
  if (!lapse) return <Badge tone="success">Live</Badge>;
  const isAbove = lapse.code !== "ended" && lapse.grant !== undefined && lapse.grant !== id;
  return (
    <Badge tone={lapse.code === "revoked" || lapse.code === "suspended" ? "danger" : "neutral"}>
      {LAPSES[lapse.code] ?? "Refused"}
      {isAbove && " above"}
    </Badge>
  );
}

/** What binds the holder at one link: its own scope, its limits, and the holder's role. */
export function GrantFacts({ grant: { scope, role, parent, expires, uses } }: { grant: GrantLink }): ReactNode {
  const unnamed =
    parent !== undefined ? "Inherits the scope above." : role ? "Has its role's scope." : "Names no scope.";
  return (
    <div className="flex flex-col gap-1.5 text-xs text-muted">
      {scope ? (
        <div className="text-ink">
          <ScopeView scope={scope} empty="Its scope is empty." />
        </div>
      ) : (
        <p>{unnamed}</p>
      )}
      <p>
        {expires === undefined ? (
          "No expiry"
        ) : (
          <>
            Until <Time value={expires} format="minute" />
          </>
        )}
        {" · "}
        <span className="whitespace-nowrap">
          {uses ? `${formatCount(uses.left)} of ${formatCount(uses.of)} uses left` : "no limit on uses"}
        </span>
      </p>
      {role && (
        <details>
          <summary className="min-h-6 content-center hover:text-ink">Within role {role.name}</summary>
          <div className="pt-1 text-ink">
            <ScopeView scope={role.scope} />
          </div>
        </details>
      )}
    </div>
  );
}
