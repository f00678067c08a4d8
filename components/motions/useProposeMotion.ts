"use client";
import { useRouter } from "next/navigation";
import type { MotionAnswer } from "@/lib/services/motions/locate-motion.ts";
import { type ApiMutation, useApiMutation } from "../hooks/useApi.ts";

/**
 * `mutate({ request, version? })` proposes a motion as the viewer, then opens its page unless `onProposed` is given.
 * With `version`, it is refused if it writes an entry that has changed since.
 */
export function useProposeMotion(onProposed?: (motion: MotionAnswer) => void): ApiMutation<"/api/dashboard/motions"> {
  const router = useRouter();
  return useApiMutation("/api/dashboard/motions", {
    onSuccess: onProposed ?? (({ id }): void => router.push(`/motions/${id}`)),
  });
}
