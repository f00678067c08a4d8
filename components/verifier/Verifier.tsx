"use client";
import { ShieldCheck } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "../ui/Button.tsx";
import { formatPercent, plural } from "../ui/format.ts";
import { Notice } from "../ui/Notice.tsx";
import { BundleDrop } from "./BundleDrop.tsx";
import { checkpointInFile, keysInFile } from "./saved-text.ts";
import { SavedTextField } from "./SavedTextField.tsx";
import { useVerification } from "./useVerification.ts";
import { VerificationResult } from "./VerificationResult.tsx";

interface Inputs {
  file?: File;
  key: string;
  isServersWord: boolean;
  since: string;
  witnesses: string;
}

/** The verifier's one view, in the dashboard and in the offline file. It imports nothing of Next, and fetches nothing. */
export function Verifier({ serverKey }: { serverKey?: string }): ReactNode {
  const [inputs, setInputs] = useState<Inputs>({ key: "", isServersWord: false, since: "", witnesses: "" });
  const { file, key, isServersWord, since, witnesses } = inputs;
  const { progress, result, refusal, start, clear } = useVerification();
  const trust = { key: key.trim(), since: since.trim() || undefined, witnesses: witnesses.match(/\S+/g) ?? [] };
  const lacking = [!file && "a bundle", !trust.key && "the key"].filter(Boolean).join(" and ");

  function change(changes: Partial<Inputs>): void {
    clear();
    setInputs((before) => ({ ...before, ...changes }));
  }

  return (
    <div className="flex flex-col gap-4">
      <div className="grid gap-4 md:grid-cols-2 print:hidden">
        <BundleDrop file={file} onFile={(chosen) => change({ file: chosen })} />
        <SavedTextField
          label="Trusted verifier key"
          hint="The ledger's verifier.key. Get it from someone you trust, apart from the bundle."
          value={key}
          onChange={(typed) => change({ key: typed, isServersWord: isServersWord && typed.trim() === serverKey })}
          read={keysInFile}
        >
          {serverKey && (
            <Button size="sm" onClick={() => change({ key: serverKey, isServersWord: true })}>
              Use this server&apos;s key
            </Button>
          )}
        </SavedTextField>
      </div>
      <details className="print:hidden">
        <summary className="w-fit py-1 font-medium">Also check against an earlier checkpoint or a witness</summary>
        <div className="mt-2 grid gap-4 md:grid-cols-2">
          <SavedTextField
            label="Earlier checkpoint"
            hint="One that you kept, or an earlier bundle. It shows a rollback or a rewritten history."
            value={since}
            onChange={(typed) => change({ since: typed })}
            read={checkpointInFile}
          />
          <SavedTextField
            label="Witness keys"
            hint="One a line. Each of these witnesses must have cosigned."
            value={witnesses}
            onChange={(typed) => change({ witnesses: typed })}
            read={async (saved) => `${witnesses}\n${await keysInFile(saved)}`.trim()}
          />
        </div>
      </details>
      {isServersWord && (
        <Notice tone="warning" title="This key is the server's own word.">
          A server that forged a whole ledger would show the key to match. For an audit, get the key or the founding
          digest from an authority.
        </Notice>
      )}
      <div className="flex flex-wrap items-center gap-3 print:hidden">
        <Button
          variant={progress ? "secondary" : "primary"}
          icon={progress ? undefined : ShieldCheck}
          disabled={lacking !== ""}
          onClick={() => (progress || !file ? clear() : start(file, trust))}
        >
          {progress ? "Stop" : "Verify"}
        </Button>
        {progress && <progress aria-label="Verifying" value={progress.share} className="h-2 min-w-24 flex-1" />}
        <span className="text-xs text-muted tabular-nums">
          {progress
            ? `${formatPercent(progress.share)}, ${plural(progress.records, "record")}`
            : `${lacking && `It needs ${lacking}. `}The file is read in this browser, and nothing is uploaded.`}
        </span>
      </div>
      {refusal && (
        <Notice tone="danger" title="Nothing was verified">
          {refusal}
        </Notice>
      )}
      {result && <VerificationResult result={result} />}
    </div>
  );
}
