"use client";
import { Fingerprint, KeyRound, Plus, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { KeyView } from "@/lib/services/agents/view-key.ts";
import { ProposeDialog } from "../motions/ProposeDialog.tsx";
import { Hash } from "../ui/Hash.tsx";
import { addKey, type KeyHolder, readKey, removeKey } from "./changes.ts";
import { KeyField } from "./KeyField.tsx";
import { ProposeButton } from "./ProposeButton.tsx";

interface KeyListProps {
  section: KeyHolder["section"];
  owner: { id: string; name: string };
  keys: KeyView[];
  version: number;
}

const USES: Record<KeyHolder["section"], string> = {
  authorities: "However many keys a person has, they have one vote.",
  people: "They sign answers and enrolments with it. For a passkey on their own device, invite them instead.",
  agents: "The agent signs its events with it.",
};

function AddKey({ section, owner, keys, version, onClose }: KeyListProps & { onClose: () => void }): ReactNode {
  const [pasted, setPasted] = useState("");
  const { key } = readKey(pasted);
  const holder = { section, id: owner.id, keys: keys.map((view) => view.key) };
  const votes = section === "authorities";
  return (
    <ProposeDialog
      open
      onClose={onClose}
      title={`Add a key for ${owner.name}`}
      description={USES[section]}
      motion={key === undefined ? undefined : addKey(holder, key)}
      version={version}
    >
      <KeyField value={pasted} onChange={setPasted} person={votes ? owner : undefined} />
    </ProposeDialog>
  );
}

/** Fingerprints, with a way to propose adding a key or removing one. An authority's last key cannot go. */
export function KeyList(props: KeyListProps): ReactNode {
  const { section, owner, keys, version } = props;
  const holder = { section, id: owner.id, keys: keys.map(({ key }) => key) };
  return (
    <div className="flex flex-wrap items-center gap-x-1 gap-y-1">
      <ul className="flex flex-col">
        {keys.length === 0 && <li className="text-faint">No keys</li>}
        {keys.map(({ key, kind, fingerprint }) => (
          <li key={key} className="flex flex-wrap items-center gap-x-1.5">
            {kind === "passkey" ? (
              <Fingerprint className="size-3.5 text-faint" />
            ) : (
              <KeyRound className="size-3.5 text-faint" />
            )}
            <span className="w-12 text-xs text-muted">{kind}</span>
            <Hash value={fingerprint} label="fingerprint" />
            {(keys.length > 1 || section !== "authorities") && (
              <ProposeButton
                variant="ghost"
                size="sm"
                icon={X}
                aria-label={`Remove the key ${fingerprint.slice(0, 8)} of ${owner.name}`}
                dialog={(close) => (
                  <ProposeDialog
                    open
                    onClose={close}
                    title={`Remove a key of ${owner.name}`}
                    motion={removeKey(holder, key)}
                    version={version}
                  >
                    <Hash value={fingerprint} label="fingerprint" full />
                  </ProposeDialog>
                )}
              />
            )}
          </li>
        ))}
      </ul>
      <ProposeButton
        variant="ghost"
        size="sm"
        icon={Plus}
        title="Add a key"
        aria-label={`Add a key for ${owner.name}`}
        dialog={(close) => <AddKey {...props} onClose={close} />}
      >
        {section === "agents" ? "Add a key" : undefined}
      </ProposeButton>
    </div>
  );
}
