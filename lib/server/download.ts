import { errorFields, log } from "./log.ts";

const CHUNK_LENGTH = 64 * 1024;

/** A file for the browser to save. `name` is reduced to characters that are safe in a header and on any disk. */
export function download(body: BodyInit, { name, type }: { name: string; type: string }): Response {
  const disposition = `attachment; filename="${name.replace(/[^\w.-]/g, "_")}"`;
  return new Response(body, { headers: { "content-type": type, "content-disposition": disposition } });
}

/** Takes lines only as fast as they are sent. A failure breaks the connection, so a part never passes for the whole. */
export function streamOf(lines: AsyncIterable<string>): ReadableStream<Uint8Array> {
  const source = lines[Symbol.asyncIterator]();
  return new ReadableStream({
    async pull(controller): Promise<void> {
      let chunk = "";
      let isDone = false;
      try {
        while (!isDone && chunk.length < CHUNK_LENGTH) {
          const next = await source.next();
          if (next.done) isDone = true;
          else chunk += `${next.value}\n`;
        }
      } catch (error) {
        log("error", "download_failed", errorFields(error));
        // Next would log the cause's message, which may quote stored text.
        return controller.error(new Error("The download failed."));
      }
      controller.enqueue(Buffer.from(chunk));
      if (isDone) controller.close();
    },
    async cancel(): Promise<void> {
      await source.return?.();
    },
  });
}
