"use client";
import { type ComponentProps, type ReactNode, useState } from "react";
import { useViewer } from "../hooks/useViewer.ts";
import { Button } from "../ui/Button.tsx";

interface ProposeButtonProps extends ComponentProps<typeof Button> {
  /** Mounted only while it is open, so that each opening starts with an empty form. */
  dialog: (close: () => void) => ReactNode;
}

/** A button for a form that ends in a motion. Those who may not propose do not see it. */
export function ProposeButton({ dialog, ...button }: ProposeButtonProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  if (!useViewer().can.propose) return null;
  return (
    <>
      <Button {...button} onClick={() => setOpen(true)} />
      {isOpen && dialog(() => setOpen(false))}
    </>
  );
}
