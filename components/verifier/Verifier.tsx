"use client";
import { FileCheck, FileUp, ShieldCheck } from "lucide-react";
import { type DragEvent, type ReactNode, useEffect, useRef, useState } from "react";
import { messageOf } from "../../lib/core/records/errors.ts";
import type { Trust, Verification } from "../../lib/core/verify/result.ts";
import { AgentText } from "../ui/AgentText.tsx";
import { Button } from "../ui/Button.tsx";
import { classes } from "../ui/classes.ts";
import { formatCount, formatPercent, plural } from "../ui/format.ts";
import { Notice } from "../ui/Notice.tsx";
import { checkpointInFile, keysInFile } from "./saved-text.ts";
import { SavedTextField } from "./SavedTextField.tsx";
import { VerificationResult } from "./VerificationResult.tsx";
import { type Progress, verifyFile } from "./verify-file.ts";

function BundleDrop({ file, onFile }: { file?: File; onFile: (file: File) => void }): ReactNode {
  const [isOver, setIsOver] = useState(false);
  const Icon = file ? FileCheck : FileUp;

  function drag(event: DragEvent): void {
    // Left to itself, the browser would open the file in place of this page.
    event.preventDefault();
    setIsOver(event.type === "dragover");
    const dropped = event.type === "drop" ? event.dataTransfer.files[0] : undefined;
    if (dropped) onFile(dropped);
  }

  return (
    <label
      onDragOver={drag}
      onDragLeave={drag}
      onDrop={drag}
      className={classes(
        "relative flex min-h-32 min-w-0 cursor-pointer flex-col items-center justify-center gap-1 rounded-lg border border-dashed p-4 text-center",
        "outline-accent has-focus-visible:outline-2",
        isOver ? "border-accent bg-accent-soft" : "border-field bg-subtle hover:bg-hover",
      )}
    >
      <Icon className={classes("mb-1 size-6", file ? "text-accent" : "text-muted")} />
      <AgentText inline text={file?.name ?? "Drop an evidence bundle here"} className="max-w-full font-medium" />
      <span className="text-xs text-muted">
        {file ? `${formatCount(Math.ceil(file.size / 1024))} KiB. Drop or choose another.` : "or choose a file"}
      </span>
      <input
        type="file"
        aria-label="Evidence bundle"
        className="sr-only"
        onChange={({ target }) => {
          if (target.files?.[0]) onFile(target.files[0]);
          target.value = "";
        }}
      />
    </label>
  );
}

interface Run {
  progress?: Progress;
  result?: Verification;
  /** Why it could not start or go on. */
  refusal?: string;
}

/** `clear` stops a run and forgets its result. Call it when an input changes, so no result outlives what it was of. */
function useVerification(): Run & { start: (file: Blob, trust: Trust) => void; clear: () => void } {
  const [run, setRun] = useState<Run>({});
  const running = useRef<AbortController>(undefined);
  useEffect(() => (): void => running.current?.abort(), []);

  function clear(): void {
    running.current?.abort();
    setRun({});
  }

  function start(file: Blob, trust: Trust): void {
    clear();
    const { signal } = (running.current = new AbortController());
    const show = (next: Run): void => (signal.aborted ? undefined : setRun(next));
    show({ progress: { share: 0, records: 0 } });
    verifyFile(file, trust, { signal, onProgress: (progress) => show({ progress }) }).then(
      (result) => show({ result }),
      (error: unknown) => show({ refusal: messageOf(error) }),
    );
  }

  return { ...run, start, clear };
}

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
