"use client";
import { useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import { WHO_MAY } from "@/lib/server/auth/viewer.ts";
import { textParams } from "../hooks/url-state.tsx";
import { useViewer } from "../hooks/useViewer.ts";
import { StopDialog } from "../motions/StopButton.tsx";
import { Notice } from "../ui/Notice.tsx";
import { STOP_PARAMS, stopTargetIn } from "./stop-target.ts";

/** Opens the dialog that a link asks for. Following the link stops nothing: that takes a click and a signature. */
export function LinkedStop(): ReactNode {
  const [params, setParams] = useQueryStates(textParams(STOP_PARAMS));
  const { can } = useViewer();
  const target = stopTargetIn(new URLSearchParams(params));
  if (!params.stop) return null;
  if (!target) return <Notice tone="warning">This link does not say what to stop.</Notice>;
  if (!can.propose)
    return (
      <Notice tone="warning" title="You cannot stop this.">
        {WHO_MAY.propose}
      </Notice>
    );
  return <StopDialog target={target} onClose={() => setParams(null)} />;
}
