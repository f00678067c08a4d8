import { FolderGit2, GitBranch, type LucideIcon, User } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import type { Origin } from "@/lib/services/trajectories/read-origin.ts";
import { withQuery } from "../hooks/api.ts";
import { AgentText } from "../ui/AgentText.tsx";

interface FactProps {
  icon: LucideIcon;
  term: string;
  text: string;
  href?: string | false;
  children?: ReactNode;
}

function Fact({ icon: Icon, term, text, href, children }: FactProps): ReactNode {
  const words = <AgentText inline text={text} />;
  return (
    <span title={term} className="flex max-w-full min-w-0 items-center gap-1">
      <Icon aria-hidden className="size-[1.05em] shrink-0 text-faint" />
      <span className="sr-only">{term}: </span>
      {href ? (
        <Link href={href} prefetch={false} className="flex min-h-6 min-w-0 items-center hover:text-ink hover:underline">
          {words}
        </Link>
      ) : (
        words
      )}
      {children}
    </span>
  );
}

/** Who ran a trajectory, and where. With `isLinked`, the person and the project lead to their other trajectories. */
export function OriginFacts({ origin, isLinked = false }: { origin: Origin; isLinked?: boolean }): ReactNode {
  const { runner, project, repository, branch } = origin;
  const isFindable = isLinked && project !== undefined && !project.includes("[masked:");
  return (
    <>
      {runner?.source === "owner" && (
        <Fact
          icon={User}
          term="The agent's owner"
          text={runner.name}
          href={isLinked && withQuery("/trajectories", { person: runner.id })}
        />
      )}
      {runner?.source === "adapter" && (
        <Fact icon={User} term="Who the adapter says ran it" text={runner.name}>
          <span className="shrink-0 italic">(unverified)</span>
        </Fact>
      )}
      {project !== undefined ? (
        <Fact
          icon={FolderGit2}
          term="Project"
          text={project}
          href={isFindable && withQuery("/trajectories", { project })}
        />
      ) : (
        repository !== undefined && <Fact icon={FolderGit2} term="Repository" text={repository} />
      )}
      {branch !== undefined && <Fact icon={GitBranch} term="Branch" text={branch} />}
    </>
  );
}
