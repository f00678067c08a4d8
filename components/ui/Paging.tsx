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

/** For a card's `actions`: nothing while there is one page, and otherwise both buttons, so that neither moves. */
export function cardPaging({ isFirstPage, older, onPage }: PagingProps): ReactNode {
  if (isFirstPage && older === undefined) return false;
  return (
    <>
      <Button size="sm" disabled={isFirstPage} onClick={() => onPage(undefined)}>
        Newest
      </Button>
      <Button size="sm" disabled={older === undefined} onClick={() => onPage(older)}>
        Older
      </Button>
    </>
  );
}
