import { buffer } from "node:stream/consumers";
import { pack } from "tar-stream";

const END_OF_ARCHIVE = Buffer.alloc(1024);

export interface TextFile {
  name: string;
  content: string;
}

/** A tar archive of these files, the same for the same files. Each batch is passed on in one piece. */
export async function* packFiles(batches: AsyncIterable<readonly TextFile[]>): AsyncGenerator<Buffer> {
  for await (const files of batches) {
    const archive = pack();
    for (const { name, content } of files) archive.entry({ name, mtime: new Date(0) }, content);
    archive.finalize();
    yield (await buffer(archive as AsyncIterable<Buffer>)).subarray(0, -END_OF_ARCHIVE.length);
  }
  yield END_OF_ARCHIVE;
}
