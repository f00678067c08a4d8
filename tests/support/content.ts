// Reads and tampers with encrypted content. The browser tests use this too, so it does not import vitest.
import { encrypt, unwrap } from "../../lib/ledger/content/cipher.ts";
import { contextOfContent, contextOfKey, TEXTS } from "../../lib/ledger/content/encryptor.ts";

/** A record's payload as JSON text, or undefined. */
export async function readContent({ vault }, index) {
  return (await vault.read([index])).get(index)?.body;
}

/** Every payload that can be read, in order. */
export async function allContent({ vault, database }) {
  const indexes = (await database.query(`SELECT "index" FROM payloads ORDER BY 1`)).map(({ index }) => index);
  const contents = await vault.read(indexes);
  return indexes.map((index) => contents.get(index)).filter(({ body }) => body !== undefined);
}

/** Replaces text in a payload and encrypts it again, as someone who also has the gate's key can. */
export async function editContent({ vault, database }, index, from, to) {
  const content = (await vault.read([index])).get(index);
  if (!content.body.includes(from)) throw new Error(`Record ${index} does not hold ${from}.`);
  const [row] = await database.query(
    `SELECT * FROM content_keys WHERE owner = $1 AND id = (SELECT key FROM payloads WHERE "index" = $2)`,
    [content.trajectory ?? TEXTS, index],
  );
  const key = unwrap((await vault.wrappers.byId(row.wrapper)).key, contextOfKey(row), row.wrapped);
  const body = encrypt(key, contextOfContent(content), content.body.replaceAll(from, to));
  await database.query(`UPDATE payloads SET body = $2 WHERE "index" = $1`, [index, body]);
}

/** Flips one bit of the ciphertext of the record whose index is `$1`. */
export const FLIP_CONTENT = `UPDATE payloads SET body = set_byte(body, 20, get_byte(body, 20) # 1) WHERE "index" = $1`;
