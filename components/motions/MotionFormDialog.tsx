"use client";
import { type ReactNode, type SubmitEvent, useId } from "react";
import type { MotionRequest } from "@/lib/gate/schemas/motion.ts";
import { Button } from "../ui/Button.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { useProposeMotion } from "./useProposeMotion.ts";

interface MotionFormDialogProps {
  title: string;
  description: string;
  request: MotionRequest;
  onClose: () => void;
  /** The fields for the motion's words. */
  children: ReactNode;
}

/** Proposes a motion that needs no preview, and opens its page. */
export function MotionFormDialog({ request, children, ...dialog }: MotionFormDialogProps): ReactNode {
  const form = useId();
  const propose = useProposeMotion();
  function submit(event: SubmitEvent): void {
    event.preventDefault();
    propose.mutate({ request });
  }
  const footer = (
    <>
      <Button onClick={dialog.onClose}>Cancel</Button>
      <Button type="submit" form={form} variant="primary" busy={propose.isPending || propose.isSuccess}>
        Propose
      </Button>
    </>
  );
  return (
    <Dialog open {...dialog} footer={footer} error={propose.error}>
      <form id={form} onSubmit={submit} className="flex flex-col gap-4">
        {children}
      </form>
    </Dialog>
  );
}
