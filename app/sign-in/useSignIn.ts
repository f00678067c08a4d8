"use client";
import { useMutation } from "@tanstack/react-query";
import type { SubmitEvent } from "react";
import { postAuth } from "@/components/shell/sign-in-client.ts";

type Fields = Record<string, string>;

interface SignIn {
  send: (fields: Fields) => void;
  sent: Fields | undefined;
  /** Stays true while the next page loads. */
  busy: boolean;
  problem: string | undefined;
}

export function useSignIn(provider: "password" | "invite" | "demo", next: string): SignIn {
  const { mutate, variables, isPending, isSuccess, error } = useMutation({
    mutationFn: (fields: Fields) => postAuth(`callback/${provider}`, fields),
    onSuccess: () => window.location.replace(next),
  });
  return { send: mutate, sent: variables, busy: isPending || isSuccess, problem: error?.message };
}

/** Takes over a form's submission, and gives what was typed. */
export function submitted(event: SubmitEvent<HTMLFormElement>): Fields {
  event.preventDefault();
  return Object.fromEntries([...new FormData(event.currentTarget)].map(([name, value]) => [name, String(value)]));
}
