"use client";
import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { WHO_MAY } from "@/lib/server/auth/viewer.ts";
import { updateUrl } from "../hooks/useUrlState.ts";
import { useViewer } from "../hooks/useViewer.ts";
import { StopDialog } from "../motions/StopButton.tsx";
import { Notice } from "../ui/Notice.tsx";
import { stopTargetIn } from "./stop-target.ts";

/** Opens the dialog that a link asks for. Following the link stops nothing: that takes a click and a signature. */
export function LinkedStop(): ReactNode {
  const query = useSearchParams();
  const { can } = useViewer();
  const target = stopTargetIn(query);
  if (!query.has("stop")) return null;
  if (!target) return <Notice tone="warning">This link does not say what to stop.</Notice>;
  if (!can.propose)
    return (
      <Notice tone="warning" title="You cannot stop this.">
        {WHO_MAY.propose}
      </Notice>
    );
  return (
    <StopDialog target={target} onClose={() => updateUrl({ stop: null, agent: null, trajectory: null, grant: null })} />
  );
}
