"use client";
import { type ComponentProps, useEffect, useRef } from "react";

/** Props that keep a `<dialog>` modal while `open`. The browser traps the focus and gives it back. */
export function useModal(open: boolean, onClose: () => void): ComponentProps<"dialog"> {
  const ref = useRef<HTMLDialogElement>(null);
  useEffect(() => {
    const dialog = ref.current;
    if (!dialog || dialog.open === open) return;
    if (!open) return dialog.close();
    dialog.showModal();
    dialog.querySelector<HTMLElement>("[data-autofocus], input:enabled:not([type=hidden]), textarea:enabled")?.focus();
  }, [open]);
  return {
    ref,
    onClose: (event): void => {
      if (open && event.target === event.currentTarget) onClose();
    },
  };
}
