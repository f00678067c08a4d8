"use client";
import { Unplug } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useApiMutation } from "../hooks/useApi.ts";
import { useViewer } from "../hooks/useViewer.ts";
import { Button } from "../ui/Button.tsx";
import { Dialog } from "../ui/Dialog.tsx";

interface EndAgentProps {
  agent: string;
  person: string;
  name?: string;
  size?: "sm";
}

/** Only its owner and the authorities see it. */
export function EndAgent({ agent, person, name, size }: EndAgentProps): ReactNode {
  const viewer = useViewer();
  const [isOpen, setOpen] = useState(false);
  const close = (): void => setOpen(false);
  const end = useApiMutation("/api/dashboard/agents/[id]/end", { params: { id: agent }, onSuccess: close });
  if (!viewer.authority && viewer.id !== person) return null;
  const isOwn = viewer.id === person;
  return (
    <>
      <Button size={size} icon={Unplug} aria-label={`End ${agent}`} onClick={() => setOpen(true)}>
        End
      </Button>
      <Dialog
        open={isOpen}
        onClose={close}
        title={`End ${agent}?`}
        description={`For a laptop that is lost or no longer used.${name ? ` This one is ${name}.` : ""}`}
        error={end.error}
        footer={
          <>
            <Button onClick={close}>Cancel</Button>
            <Button variant="danger" icon={Unplug} busy={end.isPending} onClick={() => end.mutate()}>
              End it for good
            </Button>
          </>
        }
      >
        <p>
          Its token and key stop working at once, and its grants and standing approvals end. This takes no vote, and
          cannot be undone. Its records stay.
        </p>
        <p className="text-muted">
          {isOwn
            ? "It frees one of your places."
            : `It does not keep ${person} from enrolling again. To do that, stop the agent instead.`}
        </p>
      </Dialog>
    </>
  );
}
