export const TITLE_LENGTH = 200;

/** Two long ids can make a generated title longer than a motion may have. */
export function fitTitle(title: string): string {
  return title.length <= TITLE_LENGTH ? title : `${title.slice(0, TITLE_LENGTH - 1).replace(/\p{Surrogate}$/u, "")}…`;
}
