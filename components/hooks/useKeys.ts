"use client";
import { useEffect, useEffectEvent } from "react";
import { own } from "@/lib/core/records/json.ts";

const TYPING = "textarea, select, [contenteditable], input:not([type=checkbox], [type=radio])";
const PRESSABLE = "a, button, summary, input";

function isShortcut(event: KeyboardEvent): boolean {
  if (event.defaultPrevented || event.isComposing || event.metaKey || event.ctrlKey || event.altKey) return false;
  if (document.querySelector("dialog:modal")) return false;
  if (!(event.target instanceof Element)) return true;
  const presses = event.key === "Enter" || event.key === " ";
  return !event.target.closest(TYPING) && !(presses && event.target.closest(PRESSABLE));
}

/** Single-key shortcuts, by `event.key`. They are off while a person types and while a dialog is open. */
export function useKeys(handlers: Record<string, (() => void) | undefined>, enabled: boolean = true): void {
  const onKey = useEffectEvent((event: KeyboardEvent): void => {
    const handler = own(handlers, event.key);
    if (!enabled || !handler || !isShortcut(event)) return;
    event.preventDefault();
    handler();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => onKey(event);
    window.addEventListener("keydown", listener);
    return (): void => window.removeEventListener("keydown", listener);
  }, []);
}
