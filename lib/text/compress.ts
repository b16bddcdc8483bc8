import { gzipSync } from "fflate";

/** Gzip in base64, for what stays in state. fflate, unlike zlib, gives the same bytes under every version of Node. */
export function compress(text: string): string {
  return Buffer.from(gzipSync(Buffer.from(text), { level: 6, mtime: 0 })).toString("base64");
}
