"use client";
import type { ReactNode } from "react";
import { Button } from "./Button.tsx";
import { Notice } from "./Notice.tsx";
import { Skeleton } from "./Skeleton.tsx";

interface QueryStateProps<Data> {
  query: { data: Data | undefined; error: Error | null; isFetching: boolean; refetch: () => unknown };
  /** Shown in place of the grey rows while loading. */
  loading?: ReactNode;
  children: (data: Data) => ReactNode;
}

/** When a refresh fails, what was loaded stays, under a notice that it may be out of date. */
export function QueryState<Data>({ query, loading = <Skeleton />, children }: QueryStateProps<Data>): ReactNode {
  const { data, error } = query;
  if (data === undefined && !error) return loading;
  return (
    <>
      {error && (
        <Notice
          tone={data === undefined ? "danger" : "warning"}
          title={data === undefined ? "This could not be loaded" : "This may be out of date"}
          action={
            <Button size="sm" busy={query.isFetching} onClick={() => query.refetch()}>
              Try again
            </Button>
          }
        >
          {error.message}
        </Notice>
      )}
      {data !== undefined && children(data)}
    </>
  );
}
