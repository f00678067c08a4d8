/** RFC 4180, strictly. */
export function parseCsv(text) {
  const rows = [[]];
  let read = 0;
  for (const [whole, quoted, bare, end] of text.matchAll(/(?:"((?:[^"]|"")*)"|([^",\r\n]*))(,|\r\n)/gy)) {
    rows.at(-1).push(quoted?.replaceAll('""', '"') ?? bare);
    if (end !== ",") rows.push([]);
    read += whole.length;
  }
  if (read !== text.length) throw new Error(`The CSV breaks at ${read}.`);
  return rows.slice(0, -1);
}

/** Each row as an object, by the heading's names. */
export function tableOf(text) {
  const [heading, ...rows] = parseCsv(text.replace(/^\ufeff/, ""));
  if (rows.some(({ length }) => length !== heading.length)) throw new Error("A row does not fit the heading.");
  return rows.map((row) => Object.fromEntries(heading.map((name, at) => [name, row[at]])));
}
