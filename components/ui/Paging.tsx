import type { ReactNode } from "react";
import { Button } from "./Button.tsx";

interface PagingProps {
  isFirstPage: boolean;
  /** Where the next page starts, if there is one. */
  older: number | undefined;
  /** Undefined asks for the newest page. */
  onPage: (before: number | undefined) => void;
}

/** The buttons of a list that runs from the newest to the oldest. */
export function Paging({ isFirstPage, older, onPage }: PagingProps): ReactNode {
  return (
    <>
      {!isFirstPage && (
        <Button size="sm" onClick={() => onPage(undefined)}>
          Newest
        </Button>
      )}
      {older !== undefined && (
        <Button size="sm" onClick={() => onPage(older)}>
          Older
        </Button>
      )}
    </>
  );
}
