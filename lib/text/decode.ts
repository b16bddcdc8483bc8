import { gunzipSync } from "node:zlib";

export function fromBase64(text: string): string {
  return Buffer.from(text, "base64").toString();
}

/** Opens gzip in base64. */
export function decompress(packed: string): string {
  return gunzipSync(Buffer.from(packed, "base64")).toString();
}
