// Brings a file from a machine on the stdout of SSH, where the login's shell may print lines of its own before and after.

import { quote } from "../text/shell-quote";

const HEADING = "pulumi-kubeadm sends a file of this size:";
const HEADING_LINE = new RegExp(`${HEADING} (\\d+)\\n`);

/** Bash that prints the heading, and then the file. */
export function sendFile(path: string): string {
  return `SIZE=$(stat -c %s ${quote(path)}) && echo "${HEADING} $SIZE" && cat ${quote(path)}`;
}

/** The file's bytes, from all that was printed. */
export async function* fileIn(stdout: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
  let beforeFile = Buffer.alloc(0);
  let bytesLeft: number | undefined;
  for await (let chunk of stdout) {
    if (bytesLeft === undefined) {
      // The heading may have begun in the last chunk.
      beforeFile = Buffer.concat([beforeFile.subarray(-2 * HEADING.length), chunk]);
      const heading = HEADING_LINE.exec(beforeFile.toString("latin1"));
      if (!heading) continue;
      bytesLeft = Number(heading[1]);
      chunk = beforeFile.subarray(heading.index + heading[0].length);
    }
    yield chunk.subarray(0, bytesLeft);
    bytesLeft = Math.max(0, bytesLeft - chunk.length);
  }
}
