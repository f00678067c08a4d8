"use client";
import { CircleCheck, CircleSlash, Clock } from "lucide-react";
import { useQueryState } from "nuqs";
import { type FormEvent, type ReactNode, useState } from "react";
import { readLoginCode } from "@/lib/gate/login-code.ts";
import type { LoginOffer } from "@/lib/services/enrolment/offer-login.ts";
import { agentHref } from "../authority/links.ts";
import { TEXT } from "../hooks/url-state.tsx";
import { useApi } from "../hooks/useApi.ts";
import { Button, LinkButton } from "../ui/Button.tsx";
import { Card } from "../ui/Card.tsx";
import { CodeBlock } from "../ui/CodeBlock.tsx";
import { EmptyState } from "../ui/EmptyState.tsx";
import { Field, Input } from "../ui/Field.tsx";
import { PageHeader } from "../ui/PageHeader.tsx";
import { QueryState } from "../ui/QueryState.tsx";
import { ConfirmLogin } from "./ConfirmLogin.tsx";

const NO_CODE = "A code is ten letters, such as BCDFG-HJKLM.";

interface CodeFormProps {
  publicUrl: string;
  typed: string;
  problem?: string;
  onSubmit: (typed: string) => void;
}

function CodeForm({ publicUrl, typed, problem, onSubmit }: CodeFormProps): ReactNode {
  const [text, setText] = useState(typed);
  function submit(event: FormEvent): void {
    event.preventDefault();
    onSubmit(text);
  }
  return (
    <Card>
      <form onSubmit={submit} className="flex flex-col gap-4">
        <p>Run this on the laptop. It shows a code, and opens this page.</p>
        <CodeBlock code={`holdfast login '${publicUrl}'`} />
        <Field label="The code that it shows" error={text === typed && problem}>
          <div className="flex gap-2">
            <Input
              required
              value={text}
              onChange={(event) => setText(event.target.value)}
              autoComplete="off"
              autoCapitalize="characters"
              spellCheck={false}
              className="w-44 font-mono uppercase"
            />
            <Button type="submit" variant="primary">
              Continue
            </Button>
          </div>
        </Field>
      </form>
    </Card>
  );
}

function Outcome({ offer: { status, agent } }: { offer: LoginOffer }): ReactNode {
  if (agent !== undefined) {
    return (
      <EmptyState
        icon={CircleCheck}
        title={<span className="wrap-anywhere">Enrolled as {agent}</span>}
        action={<LinkButton href={agentHref(agent)}>See the agent</LinkButton>}
      >
        Go back to the terminal, which says what to do next.
      </EmptyState>
    );
  }
  const isDenied = status === "denied";
  return (
    <EmptyState icon={isDenied ? CircleSlash : Clock} title={`This login ${isDenied ? "was denied" : "has expired"}`}>
      Nothing was enrolled. For a new code, run <code className="font-mono">holdfast login</code> again.
    </EmptyState>
  );
}

export function EnrolView({ publicUrl }: { publicUrl: string }): ReactNode {
  const [typed, setTyped] = useQueryState("code", TEXT);
  const code = readLoginCode(typed ?? "");
  const query = useApi("/api/dashboard/logins/[code]", {
    params: { code: code ?? "" },
    enabled: code !== undefined,
    live: true,
    liveWhile: (data) => data?.offer.status === "pending",
  });
  const isUnknown = query.error?.code === "not_found";
  const problem = isUnknown ? query.error?.message : typed ? NO_CODE : undefined;
  return (
    <div className="flex max-w-2xl flex-col gap-5">
      <PageHeader title="Enrol a laptop" description="It becomes an agent that you answer for. That takes no vote." />
      {code === undefined || isUnknown ? (
        <CodeForm key={typed} publicUrl={publicUrl} typed={typed ?? ""} problem={problem} onSubmit={setTyped} />
      ) : (
        <QueryState query={query}>
          {(login) =>
            login.offer.status === "pending" ? (
              <ConfirmLogin key={code} code={code} login={login} publicUrl={publicUrl} />
            ) : (
              <Card>
                <div role="status">
                  <Outcome offer={login.offer} />
                </div>
              </Card>
            )
          }
        </QueryState>
      )}
    </div>
  );
}
