/** The step records on a ledger, in order. */
export async function stepRecords(ledger, trajectory) {
  const rows = await ledger.database.query(
    `SELECT bytes FROM records WHERE kind = 'step' AND ($1::text IS NULL OR chain = $1) ORDER BY "index"`,
    [trajectory ?? null],
  );
  return rows.map(({ bytes }) => JSON.parse(bytes));
}

export const callsIn = (records) =>
  records.filter(({ effect }) => effect.type === "tool").map(({ agent, effect }) => `${agent} tool ${effect.call}`);

export const violationsIn = (records) =>
  records.filter(({ verdict }) => verdict !== "admit").map(({ agent, findings }) => `${agent} ${findings[0].code}`);
