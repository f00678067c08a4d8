"use client";
import { Search } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, type SubmitEvent, useRef } from "react";
import { withQuery } from "../hooks/api.ts";
import { useKeys } from "../hooks/useKeys.ts";
import { Input } from "../ui/Field.tsx";
import { Kbd } from "../ui/Kbd.tsx";

export function SearchBox({ onNavigate }: { onNavigate?: () => void }): ReactNode {
  const router = useRouter();
  const input = useRef<HTMLInputElement>(null);
  useKeys({ "/": () => input.current?.focus() });

  function search(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    router.push(withQuery("/steps", { q: input.current?.value.trim() }));
    // The results page has its own field, and `j` and `k` should work there at once.
    event.currentTarget.reset();
    input.current?.blur();
    onNavigate?.();
  }

  return (
    <form
      role="search"
      aria-label="Everywhere"
      action="/steps"
      onSubmit={search}
      className="relative mx-3 flex items-center"
    >
      <Search className="pointer-events-none absolute left-2 size-3.5 text-faint" />
      <Input
        ref={input}
        name="q"
        aria-label="Find an id, hash, path or host"
        placeholder="Id, hash, path, host"
        autoComplete="off"
        spellCheck={false}
        className="w-full border-b-line-strong px-7"
      />
      <span aria-hidden className="pointer-events-none absolute right-1.5 flex max-lg:hidden">
        <Kbd>/</Kbd>
      </span>
    </form>
  );
}
