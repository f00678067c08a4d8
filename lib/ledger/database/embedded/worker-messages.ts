export interface WorkerSettings {
  databaseFolder: string;
  lockFolder: string;
  /** The `application_name` of the holder's own connections. Any other is a guest's. */
  holderName: string;
  /** One `NEWS` value, in memory that both threads share. */
  news: Int32Array;
}

export const NEWS = { none: 0, guestCommitted: 1, stopped: 2 };

export type WorkerReport = { state: "holding" } | { state: "taken" } | { state: "failed"; reason: string };
