"use client";
import { type ComponentProps, useEffect, useRef } from "react";

/**
 * Props that keep a `<dialog>` modal while `open`. The browser traps the focus and gives it back. While it `isHeld`,
 * Escape and a click outside do nothing, and the browser asks before it leaves the page.
 */
export function useModal(open: boolean, onClose: () => void, isHeld: boolean = false): ComponentProps<"dialog"> {
  const ref = useRef<HTMLDialogElement>(null);
  useEffect(() => {
    const dialog = ref.current;
    if (!dialog || dialog.open === open) return;
    if (!open) return dialog.close();
    dialog.showModal();
    dialog.querySelector<HTMLElement>("[data-autofocus], input:enabled:not([type=hidden]), textarea:enabled")?.focus();
  }, [open]);
  useEffect(() => {
    if (!open || !isHeld) return;
    const ask = (event: Event): void => event.preventDefault();
    window.addEventListener("beforeunload", ask);
    return (): void => window.removeEventListener("beforeunload", ask);
  }, [open, isHeld]);
  return {
    ref,
    closedby: isHeld ? "none" : undefined,
    onClose: (event): void => {
      if (!open || event.target !== event.currentTarget) return;
      // Not every browser knows `closedby`, and a second Escape cannot be cancelled.
      if (isHeld) event.currentTarget.showModal();
      else onClose();
    },
  };
}
