"use client";
import type { ReactNode } from "react";
import type { Policy } from "@/lib/core/records/policy.ts";
import { useApi } from "../hooks/useApi.ts";
import { Dialog } from "../ui/Dialog.tsx";

export interface PersonDialogProps {
  id: string;
  policy: Policy;
  version: number;
  onClose: () => void;
}

/** Opens a dialog about a person on the policy as it is at that moment. */
export function WithPolicy({
  dialog: Form,
  id,
  onClose,
}: Pick<PersonDialogProps, "id" | "onClose"> & { dialog: (props: PersonDialogProps) => ReactNode }): ReactNode {
  const { data, error } = useApi("/api/dashboard/motions/policy", { once: true, cacheKey: id });
  if (data) return <Form id={id} onClose={onClose} {...data} />;
  return error && <Dialog open onClose={onClose} title="The policy could not be read" error={error} />;
}
