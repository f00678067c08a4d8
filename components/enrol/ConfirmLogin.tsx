"use client";
import { useMutation } from "@tanstack/react-query";
import { Fingerprint } from "lucide-react";
import Link from "next/link";
import { type ReactNode, useState } from "react";
import { spelled } from "@/lib/authoring/meaning/change.ts";
import { enrolmentMessage } from "@/lib/core/records/enrolment-messages.ts";
import { loginCode } from "@/lib/gate/login-code.ts";
import type { LoginOffer, RoleOffer } from "@/lib/services/enrolment/offer-login.ts";
import { agentHref } from "../authority/links.ts";
import { postApi } from "../hooks/api.ts";
import type { Answer } from "../hooks/routes.ts";
import { useApiMutation, useRefreshAfter } from "../hooks/useApi.ts";
import { signWithPasskey } from "../motions/passkeys.ts";
import { AddOwnPasskey } from "../people/AddOwnPasskey.tsx";
import { ActionError } from "../ui/ActionError.tsx";
import { Button } from "../ui/Button.tsx";
import { Card } from "../ui/Card.tsx";
import { CodeBlock } from "../ui/CodeBlock.tsx";
import { DefinitionList } from "../ui/DefinitionList.tsx";
import { Hash } from "../ui/Hash.tsx";
import { Notice } from "../ui/Notice.tsx";
import { ScopeView } from "../ui/ScopeView.tsx";
import { Time } from "../ui/Time.tsx";
import { EndAgent } from "./EndAgent.tsx";

type Login = Answer<"/api/dashboard/logins/[code]">;

const CONFIRMATION = "/api/dashboard/logins/[code]/confirmation";

async function signAndSend(code: string, { offer, passkeys, signsInDemo }: Login, chosen: RoleOffer): Promise<unknown> {
  const terms = { person: offer.person, role: chosen.role, resumes: chosen.resumes };
  const message = enrolmentMessage(offer.ledger, { ...offer, ...terms });
  const signature = signsInDemo ? undefined : await signWithPasskey(message, passkeys);
  return postApi(CONFIRMATION, { params: { code }, body: { ...terms, signature } });
}

function Roles(props: { roles: RoleOffer[]; chosen: RoleOffer; onChoose: (role: string) => void }): ReactNode {
  const { roles, chosen, onChoose } = props;
  return (
    <div className="flex flex-col gap-1">
      {roles.length === 1 ? (
        chosen.role
      ) : (
        <div role="radiogroup" aria-label="Role" className="flex flex-wrap gap-x-5 gap-y-1">
          {roles.map(({ role }) => (
            <label key={role} className="flex min-h-6 items-baseline gap-2">
              <input
                type="radio"
                name="role"
                className="size-4 self-center accent-accent"
                checked={role === chosen.role}
                onChange={() => onChoose(role)}
              />
              {role}
            </label>
          ))}
        </div>
      )}
      <details>
        <summary className="min-h-6 cursor-pointer text-muted">What {chosen.role} may touch</summary>
        <div className="pt-1">
          <ScopeView scope={chosen.scope} />
        </div>
      </details>
    </div>
  );
}

function Terms({ offer, chosen, roles }: { offer: LoginOffer; chosen?: RoleOffer; roles: ReactNode }): ReactNode {
  return (
    <DefinitionList
      items={[
        offer.name !== undefined && {
          term: "Laptop",
          value: (
            <>
              {offer.name} <span className="text-muted">(the name that it gave, kept for ever)</span>
            </>
          ),
        },
        { term: "Owner", value: `You, ${offer.person}` },
        chosen && { term: "Role", value: roles },
        chosen?.resumes !== undefined && {
          term: "Agent",
          value: `It goes on as ${chosen.resumes}, with its standing approvals`,
        },
        chosen && { term: "Credential", value: `Lasts ${spelled(chosen.lifetime)}, and renews itself while in use` },
        { term: "Its key", value: <Hash value={offer.key} label="the laptop's key" /> },
        { term: "Token hash", value: <Hash value={offer.token} label="the token's hash" /> },
        { term: "Ledger", value: <Hash value={offer.ledger} label="founding digest" /> },
        { term: "Confirm by", value: <Time value={offer.until} format="minute" /> },
      ]}
    />
  );
}

function NoRoom({ person, role: { refusal, taken } }: { person: string; role: RoleOffer }): ReactNode {
  return (
    <div className="flex flex-col gap-2">
      <Notice tone="warning" title="You have no place left for this role.">
        {refusal}
      </Notice>
      <ul className="rounded-lg border">
        {taken.map(({ agent, name, time }) => (
          <li key={agent} className="flex items-center justify-between gap-4 border-b px-3 py-2 last:border-b-0">
            <div className="min-w-0">
              <Link href={agentHref(agent)} prefetch={false} className="link wrap-anywhere">
                {agent}
              </Link>
              <div className="text-xs text-muted">
                {name ? `${name}, enrolled` : "Enrolled"} <Time value={time} format="relative" />
              </div>
            </div>
            <EndAgent agent={agent} person={person} name={name} size="sm" />
          </li>
        ))}
      </ul>
    </div>
  );
}

function NoKey(): ReactNode {
  return (
    <>
      <Notice tone="warning" title="You have no passkey to sign with.">
        Add one now. The authorities have to ratify it. If this code has expired by then, run holdfast login again.
      </Notice>
      <AddOwnPasskey />
    </>
  );
}

export function ConfirmLogin({ code, login, publicUrl }: { code: string; login: Login; publicUrl: string }): ReactNode {
  const { offer, passkeys, hasKeyFile, signsInDemo } = login;
  const [role, setRole] = useState<string>();
  const [isCompared, setCompared] = useState(false);
  const chosen = offer.roles.find((one) => one.role === role) ?? offer.roles[0];
  const deny = useApiMutation("/api/dashboard/logins/[code]/denial", { params: { code } });
  const refresh = useRefreshAfter(CONFIRMATION);
  const confirm = useMutation({ mutationFn: (one: RoleOffer) => signAndSend(code, login, one), onSettled: refresh });
  // The code comes from what would be signed, so a server cannot pass off another laptop's key under it.
  if (loginCode(offer) !== code) return <Notice tone="danger">The server showed another login than {code}.</Notice>;

  const signsHere = signsInDemo || passkeys.length > 0;
  const ready = offer.refusal === undefined && chosen?.refusal === undefined ? chosen : undefined;
  const roles = chosen && <Roles roles={offer.roles} chosen={chosen} onChoose={setRole} />;
  const command = `holdfast enrol ${code} --role ${ready?.role} --key ${offer.person}.key --url ${publicUrl}`;
  return (
    <>
      <Notice tone="warning" title="Confirm only a login that you started yourself, just now.">
        If somebody sent you this link or code, deny it. Their machine would act in your name.
      </Notice>
      <Card>
        <div className="flex flex-col gap-4">
          <div className="rounded-lg border bg-subtle py-4 text-center">
            <div className="text-xs text-muted">Your terminal must show this code</div>
            <div className="mt-1 font-mono text-2xl font-semibold tracking-widest">{code}</div>
          </div>
          <Terms offer={offer} chosen={chosen} roles={roles} />
          {offer.refusal !== undefined ? (
            <Notice tone="warning" title="You cannot enrol it.">
              {offer.refusal}
            </Notice>
          ) : (
            chosen?.refusal !== undefined && <NoRoom person={offer.person} role={chosen} />
          )}
          {ready && !signsHere && !hasKeyFile && <NoKey />}
          {ready && !signsHere && hasKeyFile && <CodeBlock title="Sign with your key file" code={command} />}
          {ready && signsHere && (
            <label className="flex gap-2 border-t pt-4">
              <input
                type="checkbox"
                className="mt-0.5 size-4 shrink-0 accent-accent"
                checked={isCompared}
                onChange={({ target }) => setCompared(target.checked)}
              />
              I started this login, and my terminal shows the same code.
            </label>
          )}
          <ActionError error={confirm.error ?? deny.error} />
          <div className="flex flex-wrap gap-2">
            {ready && signsHere && (
              <Button
                variant="primary"
                size="lg"
                icon={Fingerprint}
                disabled={!isCompared}
                busy={confirm.isPending}
                onClick={() => confirm.mutate(ready)}
              >
                Sign and enrol
              </Button>
            )}
            <Button size="lg" busy={deny.isPending} onClick={() => deny.mutate()}>
              Deny
            </Button>
          </div>
        </div>
      </Card>
    </>
  );
}
