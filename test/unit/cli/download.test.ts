import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { fileIn, sendFile } from "../../../lib/cli/download";

test("a file arrives whole and alone, whatever the login prints around it and however the stream is cut", async () => {
  const folder = mkdtempSync(join(tmpdir(), "download-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const path = join(folder, "it's a file");
  const bytes = fc.uint8Array({ maxLength: 300, size: "max" }).map((array) => Buffer.from(array));
  const arrives = async (greeting, file, farewell, size) => {
    writeFileSync(path, file);
    const all = Buffer.concat([greeting, execFileSync("bash", ["-c", sendFile(path)]), farewell]);
    const chunks = Array.from({ length: Math.ceil(all.length / size) }, (_, n) =>
      all.subarray(n * size, (n + 1) * size),
    );
    expect(await buffer(fileIn(Readable.from(chunks)))).toEqual(file);
  };
  await fc.assert(fc.asyncProperty(bytes, bytes, bytes, fc.integer({ min: 1, max: 400 }), arrives), {
    seed: 1,
    numRuns: 50,
  });
});
