export const VERBS = ["read", "write", "delete", "run", "fetch", "call", "tell"] as const;
export type Verb = (typeof VERBS)[number];

/** Patterns by verb. A verb that is left out allows nothing. */
export type Scope = Partial<Record<Verb, string[]>>;
