/** Two turns of the event loop send a request that was just begun. */
export function untilSent(): Promise<void> {
  return new Promise((sent) => setImmediate(() => setImmediate(sent)));
}

/** Does work while the gate answers. */
export async function meanwhile<Answer>(answer: Promise<Answer>, work: () => void): Promise<Answer> {
  return (await Promise.all([answer, untilSent().then(work)]))[0];
}
