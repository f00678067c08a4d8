/** Does work while the gate answers a request that was just begun. Two turns of the event loop send it. */
export async function meanwhile<Answer>(answer: Promise<Answer>, work: () => void): Promise<Answer> {
  const done = new Promise((sent) => setImmediate(() => setImmediate(sent))).then(work);
  return (await Promise.all([answer, done]))[0];
}
