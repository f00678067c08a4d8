"use client";
import { useMutation, useQueryClient } from "@tanstack/react-query";
import { FlaskConical } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { titleOf, type Viewer } from "@/lib/server/auth/viewer.ts";
import { useViewer } from "../hooks/useViewer.ts";
import { Select } from "../ui/Field.tsx";
import { postAuth } from "./sign-in-client.ts";

export function DemoBanner({ people }: { people: Viewer[] }): ReactNode {
  const viewer = useViewer();
  const router = useRouter();
  const queries = useQueryClient();
  const become = useMutation({
    mutationFn: (person: string) => postAuth("callback/demo", { person }),
    onSuccess: () => {
      router.refresh();
      void queries.resetQueries();
    },
  });
  return (
    <section
      aria-label="Demo"
      className="flex flex-wrap items-center gap-x-4 gap-y-1 border-b border-accent/20 bg-accent-soft px-4 py-1 lg:px-8"
    >
      <p className="flex min-w-0 flex-1 items-center gap-2.5">
        <FlaskConical className="size-4 text-accent" />
        <span>
          <strong className="font-medium">Demo.</strong>{" "}
          <span className="text-muted max-md:hidden">
            These people are fictional, and anyone here can act as any of them.
          </span>
        </span>
      </p>
      {become.error && (
        <p role="alert" className="text-xs text-danger">
          {become.error.message}
        </p>
      )}
      <label className="flex min-w-0 items-center gap-2 print:hidden">
        <span className="shrink-0 text-xs text-muted">Acting as</span>
        <Select
          value={become.isPending ? become.variables : viewer.id}
          onChange={(event) => become.mutate(event.target.value)}
          className="max-sm:w-48"
        >
          {people.map((person) => (
            <option key={person.id} value={person.id}>
              {person.name} · {titleOf(person)}
            </option>
          ))}
        </Select>
      </label>
    </section>
  );
}
