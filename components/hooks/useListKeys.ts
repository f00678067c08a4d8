"use client";
import { useEffect, useRef } from "react";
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
  // A second press can come before the first has been rendered, and must not start from the old selection.
  const latest = useRef(index);
  useEffect(() => {
    latest.current = index;
  }, [index]);

  function move(by: number): void {
    if (count === 0) return;
    latest.current = Math.min(count - 1, Math.max(0, latest.current + by));
    onSelect(latest.current);
  }

  function open(): void {
    if (latest.current >= 0 && latest.current < count) onOpen?.(latest.current);
  }

  useKeys({ j: () => move(1), k: () => move(-1), Enter: onOpen && open }, enabled);
}
