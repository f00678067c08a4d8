"use client";
import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { AgentList } from "@/lib/services/agents/list-agents.ts";
import { addAgent, idProblem } from "../authority/changes.ts";
import { ProposeButton } from "../authority/ProposeButton.tsx";
import { useViewer } from "../hooks/useViewer.ts";
import { Field, Input, Select } from "../ui/Field.tsx";
import { TokenDialog } from "./TokenDialog.tsx";

function AgentForm({ list, onClose }: { list: AgentList; onClose: () => void }): ReactNode {
  const ownTeams = useViewer().limits?.teams;
  const teams = ownTeams ?? list.teams;
  const [agent, setAgent] = useState({
    id: "",
    role: list.roles[0] ?? "",
    owner: "",
    team: ownTeams?.[0] ?? "",
    opensTasks: true,
    observe: false,
  });
  const change = (fields: Partial<typeof agent>): void => setAgent({ ...agent, ...fields });
  const problem = idProblem(
    agent.id,
    list.agents.flatMap(({ id, listing }) => (listing ? [id] : [])),
  );
  const isComplete = agent.id !== "" && agent.role !== "" && !problem;
  return (
    <TokenDialog
      title="Add an agent"
      description="Its token and signing key are made in this browser and shown once. Neither is sent."
      motionWith={(listed) => (isComplete ? addAgent({ ...agent, ...listed }) : undefined)}
      showsKey
      version={list.version}
      onClose={onClose}
    >
      <Field label="Id" error={problem}>
        <Input
          autoComplete="off"
          spellCheck={false}
          value={agent.id}
          onChange={(event) => change({ id: event.target.value.trim() })}
        />
      </Field>
      <div className="grid gap-4 sm:grid-cols-2">
        <Field label="Role" error={list.roles.length === 0 && "The policy has no role. Propose one first."}>
          <Select value={agent.role} onChange={(event) => change({ role: event.target.value })}>
            {list.roles.map((role) => (
              <option key={role}>{role}</option>
            ))}
          </Select>
        </Field>
        <Field label="Owner">
          <Select value={agent.owner} onChange={(event) => change({ owner: event.target.value })}>
            <option value="">Nobody</option>
            {list.owners.map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
          </Select>
        </Field>
      </div>
      {teams.length > 0 && (
        <Field label="Team" hint="People who are limited to teams see it only if they have its team, or own it.">
          <Select value={agent.team} onChange={(event) => change({ team: event.target.value })}>
            <option value="">None</option>
            {teams.map((team) => (
              <option key={team}>{team}</option>
            ))}
          </Select>
        </Field>
      )}
      <Field
        label="Mode"
        hint={agent.observe && "Nothing that it does is stopped. Its page shows what would have been."}
      >
        <Select
          value={agent.observe ? "observe" : "enforce"}
          onChange={(event) => change({ observe: event.target.value === "observe" })}
        >
          <option value="enforce">Enforce the rules</option>
          <option value="observe">Only observe, as a trial run</option>
        </Select>
      </Field>
      <label className="flex items-center gap-2">
        <input
          type="checkbox"
          className="size-4 accent-accent"
          checked={agent.opensTasks}
          onChange={(event) => change({ opensTasks: event.target.checked })}
        />
        It opens tasks itself, and does not only take delegations
      </label>
    </TokenDialog>
  );
}

export function AddAgent({
  list,
  variant = "primary",
}: {
  list: AgentList;
  variant?: "primary" | "secondary";
}): ReactNode {
  return (
    <ProposeButton variant={variant} icon={Plus} dialog={(close) => <AgentForm list={list} onClose={close} />}>
      Add an agent
    </ProposeButton>
  );
}
