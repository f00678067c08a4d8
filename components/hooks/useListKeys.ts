"use client";
import { useKeys } from "./useKeys.ts";

interface ListKeys {
  count: number;
  /** The selected position, or -1. */
  index: number;
  onSelect: (index: number) => void;
  /** Called on Enter. */
  onOpen?: (index: number) => void;
  enabled?: boolean;
}

/** `j` and `k` move through a list. Scrolling the selection into view is the list's own job. */
export function useListKeys({ count, index, onSelect, onOpen, enabled }: ListKeys): void {
  function move(by: number): void {
    if (count > 0) onSelect(Math.min(count - 1, Math.max(0, index + by)));
  }

  function open(): void {
    if (index >= 0 && index < count) onOpen?.(index);
  }

  useKeys({ j: () => move(1), k: () => move(-1), Enter: onOpen && open }, enabled);
}
