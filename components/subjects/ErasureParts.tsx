"use client";
import { useMutation } from "@tanstack/react-query";
import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { erasureSentences, type Extent } from "@/lib/services/subjects/words.ts";
import { saveFile } from "../hooks/api.ts";
import { ActionError } from "../ui/ActionError.tsx";
import { Button } from "../ui/Button.tsx";
import { Card } from "../ui/Card.tsx";
import { Notice } from "../ui/Notice.tsx";
import { SubjectTrajectories } from "./SubjectTrajectories.tsx";

/** On the page of a subject's erasure. */
export function WhatItErases({ extent, isRatified }: { extent: Extent; isRatified: boolean }): ReactNode {
  return (
    <Card flush title={isRatified ? "What it erased" : "What it would erase"}>
      <p className="p-4 wrap-anywhere">{erasureSentences(extent, isRatified).join(" ")}</p>
      <SubjectTrajectories extent={extent} />
    </Card>
  );
}

/** At the top of a ratified erasure's page. */
export function ErasedNotice({ motion: id }: { motion: string }): ReactNode {
  const save = useMutation({
    mutationFn: () => saveFile("GET", "/api/dashboard/motions/[id]/receipt", { params: { id } }),
  });
  const button = (
    <Button icon={Download} busy={save.isPending} onClick={() => save.mutate()}>
      Download the receipt
    </Button>
  );
  return (
    <>
      <Notice tone="success" title="Ratified" action={button}>
        The content is erased. The signed receipt says what went and what stays, and does not name the person.
      </Notice>
      <ActionError error={save.error} />
    </>
  );
}
