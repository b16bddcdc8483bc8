// The text forms of requests and memories. Both carry a version, because they stay in state.
import { brotliCompressSync, brotliDecompressSync, constants } from "node:zlib";

const VERSION = 1;
const SHARED_FROM_LENGTH = 100;

/** A memory comes back in one environment variable, which Linux limits to 128 KiB with its name. */
export const MEMORY_LIMIT = 120 * 1024;

export interface Packed {
  version: number;
  texts: string[];
  body: string;
}

/**
 * Writes each long string once, since many machines share a private key. It does not compress, because a step's
 * input must not change with the version of Node.
 */
export function pack(value: unknown): Packed {
  const places = new Map<string, number>();
  const body = JSON.stringify(value, (_key, item: unknown) => {
    if (typeof item !== "string" || item.length < SHARED_FROM_LENGTH) return item;
    if (!places.has(item)) places.set(item, places.size);
    return { $text: places.get(item) };
  });
  return { version: VERSION, texts: [...places.keys()], body };
}

export function unpack<T>({ version, texts, body }: Packed): T {
  if (version !== VERSION) {
    throw new Error(
      `The stack's state holds a list of machines in format ${version}, and this version of pulumi-kubeadm reads format ${VERSION}. Update the package.`,
    );
  }
  return JSON.parse(body, (_key, item) => (typeof item?.$text === "number" ? texts[item.$text] : item));
}

export function encodeMemory(value: unknown): string {
  const params = { [constants.BROTLI_PARAM_QUALITY]: 9 };
  return brotliCompressSync(JSON.stringify(pack(value)), { params }).toString("base64");
}

export function decodeMemory<T>(text: string): T {
  return unpack<T>(JSON.parse(brotliDecompressSync(Buffer.from(text, "base64")).toString()));
}
