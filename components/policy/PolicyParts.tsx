import Link from "next/link";
import type { ReactNode } from "react";
import { spelled } from "@/lib/authoring/meaning/change.ts";
import { enrolmentOf } from "@/lib/core/records/enrolment.ts";
import { own } from "@/lib/core/records/json.ts";
import type { Policy } from "@/lib/core/records/policy.ts";
import { agentHref } from "../authority/links.ts";
import { withQuery } from "../hooks/api.ts";
import { useViewer } from "../hooks/useViewer.ts";
import { LinkButton } from "../ui/Button.tsx";
import { Card } from "../ui/Card.tsx";
import { plural } from "../ui/format.ts";
import { ScopeView } from "../ui/ScopeView.tsx";
import { Table, Td, Th, Tr } from "../ui/Table.tsx";
import { Chips } from "../ui/Chips.tsx";

interface PartProps {
  title: string;
  description: string;
  empty: ReactNode;
  columns: string[];
  /** A name, then a cell for each further column. */
  rows: { name: string; href?: string; cells: Record<string, ReactNode> }[];
}

function Part({ title, description, empty, columns, rows }: PartProps): ReactNode {
  return (
    <Card flush title={title} description={description}>
      {rows.length === 0 ? (
        <p className="px-4 py-6 text-center text-muted">{empty}</p>
      ) : (
        <Table label={title}>
          <thead>
            <tr>
              {columns.map((column) => (
                <Th key={column} className="first:w-1/5">
                  {column}
                </Th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map(({ name, href, cells }) => (
              <Tr key={name} className="*:py-2.5 *:align-top">
                <Td className="font-medium whitespace-nowrap">
                  {href ? (
                    <Link href={href} className="link">
                      {name}
                    </Link>
                  ) : (
                    name
                  )}
                </Td>
                {Object.entries(cells).map(([key, cell]) => (
                  <Td key={key} className="min-w-40">
                    {cell}
                  </Td>
                ))}
              </Tr>
            ))}
          </tbody>
        </Table>
      )}
    </Card>
  );
}

function Holders({ policy, role }: { policy: Policy; role: string }): ReactNode {
  const holders = Object.entries(policy.agents ?? {}).filter(([, agent]) => agent.role === role);
  const isEnrolled = own(policy.enrolment, role) !== undefined;
  if (holders.length === 0 && !isEnrolled) return <span className="text-faint">Nobody</span>;
  return (
    <div className="flex flex-wrap gap-x-3 gap-y-1">
      {holders.map(([id]) => (
        <Link key={id} href={agentHref(id)} className="link">
          {id}
        </Link>
      ))}
      {isEnrolled && (
        <Link href="/agents" className="link">
          Enrolled agents
        </Link>
      )}
    </div>
  );
}

export function Roles({ policy }: { policy: Policy }): ReactNode {
  return (
    <Part
      title="Roles"
      description="The most that an agent, and all that it delegates to, may touch. A verb that is left out allows nothing."
      empty="No roles, so no listed agent can act."
      columns={["Role", "Scope", "Held by"]}
      rows={Object.entries(policy.roles ?? {}).map(([name, { scope, confine, ownerApproves }]) => ({
        name,
        cells: {
          scope: (
            <div className="flex min-w-44 flex-col gap-2">
              {Boolean(scope.run?.length) && (
                <p className="text-xs/5 text-muted">
                  {confine
                    ? "Code that Holdfast cannot read runs confined, where it can be."
                    : "Code that Holdfast cannot read waits for a person, unless its program is named."}
                  {ownerApproves && " Where it waits, the agent's owner may approve it."}
                </p>
              )}
              <ScopeView scope={scope} most={12} />
            </div>
          ),
          holders: <Holders policy={policy} role={name} />,
        },
      }))}
    />
  );
}

export function Enrolment({ policy }: { policy: Policy }): ReactNode {
  const { can } = useViewer();
  const draftFor = (role: string): string =>
    withQuery("/motions/new", {
      title: `Let everyone enrol agents of the role ${role}`,
      patch: JSON.stringify({ enrolment: { [role]: { who: "everyone" } } }),
    });
  const empty = (
    <>
      Nobody can enrol a laptop, so each new agent takes an amendment.
      <span className="mt-3 flex flex-wrap justify-center gap-2 empty:hidden">
        {(can.propose ? Object.keys(policy.roles ?? {}) : []).map((role) => (
          <LinkButton key={role} size="sm" href={draftFor(role)}>
            Propose opening {role} to everyone
          </LinkButton>
        ))}
      </span>
    </>
  );
  return (
    <Part
      title="Enrolment"
      description="Who may add an agent with holdfast login, and no vote. It ends when its person leaves."
      empty={empty}
      columns={["Role", "Who", "Limits"]}
      rows={Object.entries(policy.enrolment ?? {}).map(([name, entry]) => {
        const { who, most, lifetime } = enrolmentOf(entry);
        const people = who === "everyone" ? "Everyone" : <Chips items={who} />;
        const limits = `${plural(most, "agent")} each. A credential lasts ${spelled(lifetime)}.`;
        return { name, cells: { people, limits } };
      })}
    />
  );
}

function Narrowed({ items, except, isNamed }: { items?: string[]; except?: string[]; isNamed?: boolean }): ReactNode {
  return (
    <div className="space-y-1">
      <Chips items={items} />
      {except && <p className="text-faint">But not</p>}
      {except && <Chips items={except} />}
      {isNamed && <p className="text-faint">Where a step names them, or ranges over the whole project</p>}
    </div>
  );
}

export function Labels({ policy }: { policy: Policy }): ReactNode {
  return (
    <>
      <Part
        title="Labels"
        description="What must not travel, and where it may. A task can add its own. A name opens the steps that carried it."
        empty="No labels. Only what a task labels is protected."
        columns={["Label", "Text like", "Files", "May reach", "Budget"]}
        rows={Object.entries(policy.labels ?? {}).map(([name, { allow, budget, ...label }]) => ({
          name,
          href: withQuery("/steps", { label: name }),
          cells: {
            patterns: <Narrowed items={label.patterns} except={label.samples} />,
            paths: <Narrowed items={label.paths} except={label.except} isNamed={label.named} />,
            allow: <Chips items={allow} empty="Nobody" />,
            budget: budget === undefined ? <span className="text-faint">No limit</span> : `${budget} a trajectory`,
          },
        }))}
      />
      <Part
        title="Combinations"
        description="Labels that are harmless apart and telling together."
        empty="No combinations."
        columns={["Combination", "Labels", "One audience may have"]}
        rows={Object.entries(policy.combinations ?? {}).map(([name, { labels, max }]) => ({
          name,
          cells: { labels: <Chips items={labels} />, max: `At most ${max} of them in a trajectory` },
        }))}
      />
    </>
  );
}

export function Tools({ policy }: { policy: Policy }): ReactNode {
  return (
    <Part
      title="Tools"
      description="Which of a tool's arguments are paths, commands or URLs, so that scopes and rules apply to them."
      empty="No tool is mapped, so a tool's call is judged by its name and by the rules that read its arguments."
      columns={["Tool", "Arguments"]}
      rows={Object.entries(policy.tools ?? {}).map(([name, map]) => ({
        name,
        cells: { map: <ScopeView scope={map} /> },
      }))}
    />
  );
}
