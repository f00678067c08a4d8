/** A person's no to an exception. */
export interface Refusal {
  /** The person's id. */
  by: string;
  /** As the policy named them then, if it did. */
  name?: string;
  /** Masked. Absent once it is erased. */
  reason?: string;
}

/** The reason is a JSON string, so that it cannot close its quotes or begin a line of its own. */
export function quoteRefusal({ by, name, reason }: Refusal): string {
  const person = name === undefined ? by : `${JSON.stringify(name)} (${by})`;
  return reason === undefined ? `${person} said no.` : `${person} said no: ${JSON.stringify(reason)}`;
}
