"use client";
import type { UseMutationResult } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import type { HoldfastError } from "@/lib/core/records/errors.ts";
import type { MotionAnswer } from "@/lib/services/motions/locate-motion.ts";
import type { Proposal } from "@/lib/services/motions/propose-on-version.ts";
import { useApiMutation } from "../hooks/useApiMutation.ts";

type Proposed = Omit<Proposal, "person">;

/**
 * `mutate({ request, version? })` proposes a motion as the viewer, then opens its page unless `onProposed` is given.
 * With `version`, it is refused if the policy has moved on from it.
 */
export function useProposeMotion(
  onProposed?: (motion: MotionAnswer) => void,
): UseMutationResult<MotionAnswer, HoldfastError, Proposed> {
  const router = useRouter();
  return useApiMutation<Proposed, MotionAnswer>("/api/dashboard/motions", {
    onSuccess: onProposed ?? (({ id }): void => router.push(`/motions/${id}`)),
  });
}
