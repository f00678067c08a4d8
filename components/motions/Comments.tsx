"use client";
import { type ReactNode, type SubmitEvent, useState } from "react";
import type { Comment } from "@/lib/services/motions/comment.ts";
import { useApi, useApiMutation } from "../hooks/useApi.ts";
import { useViewer } from "../hooks/useViewer.ts";
import { AgentText } from "../ui/AgentText.tsx";
import { Avatar } from "../ui/Avatar.tsx";
import { Button } from "../ui/Button.tsx";
import { Card } from "../ui/Card.tsx";
import { Field, Textarea } from "../ui/Field.tsx";
import { QueryState } from "../ui/QueryState.tsx";
import { Time } from "../ui/Time.tsx";

interface CommentsProps {
  motion: string;
  /** It is an erasure that has been carried out. */
  isClosed?: boolean;
  className?: string;
}

export function Comments({ motion, isClosed = false, className }: CommentsProps): ReactNode {
  const path = "/api/dashboard/motions/[id]/comments";
  const params = { id: motion };
  const comments = useApi(path, { params, live: 10_000 });
  const [text, setText] = useState("");
  const add = useApiMutation(path, { params, onSuccess: () => setText("") });

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    add.mutate({ text });
  }

  return (
    <Card title="Comments" className={className}>
      <div className="flex flex-col gap-4">
        <QueryState query={comments}>
          {(all) =>
            all.length === 0 ? (
              <p className="text-muted">{isClosed ? "Nobody commented." : "No comments yet."}</p>
            ) : (
              all.map((one) => <CommentItem key={one.index} comment={one} />)
            )
          }
        </QueryState>
        {isClosed && (
          <p className="text-xs text-muted">
            Comments are closed, since erased values could no longer be cut out of them.
          </p>
        )}
        {useViewer().can.review && !isClosed && (
          <form onSubmit={submit} className="flex flex-col items-end gap-2">
            <Field
              label="Add a comment"
              hint="It is recorded, and cannot be edited. It is no vote."
              error={add.error?.message}
              className="w-full"
            >
              <Textarea rows={2} maxLength={10_000} value={text} onChange={(event) => setText(event.target.value)} />
            </Field>
            <Button type="submit" busy={add.isPending} disabled={text.trim() === ""}>
              Comment
            </Button>
          </form>
        )}
      </div>
    </Card>
  );
}

function CommentItem({ comment: { name, time, text } }: { comment: Comment }): ReactNode {
  return (
    <article className="flex gap-3">
      <Avatar name={name} />
      <div className="min-w-0 flex-1">
        <p className="wrap-anywhere">
          <bdi className="font-medium">{name}</bdi>{" "}
          <Time value={time} format="relative" className="text-xs text-muted" />
        </p>
        {text ? (
          <AgentText text={text} />
        ) : (
          <p className="text-muted">Its text was erased, or does not match its hash.</p>
        )}
      </div>
    </article>
  );
}
