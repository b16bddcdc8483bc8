import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { createReadStream, existsSync } from "node:fs";
import { mkdir, readFile, rename, rm, stat } from "node:fs/promises";
import { dirname, join, posix } from "node:path";
import { pipeline } from "node:stream/promises";
import { type Download, mirrored, mirrorPath } from "../releases/artifacts";

export interface FetchOptions {
  /** The root of the mirror to fill. */
  dir: string;
  /** Another mirror to read in place of upstream. */
  sourceMirror?: string;
}

const MAX_CHECKSUM_BYTES = 1 << 20;
const STALL_SECONDS = 60;
// curl's exit codes for an HTTP error, a server that ignores ranges, and a range that it cannot serve.
const CANNOT_RESUME = [22, 33, 36];

/** Fetches files and their checksum files into a mirror's layout, carrying on after a failure and reporting all. */
export async function fetchAll(files: Download[], options: FetchOptions): Promise<void> {
  const failures: string[] = [];
  for (const [index, file] of files.entries()) {
    process.stderr.write(`[${index + 1}/${files.length}] ${mirrorPath(file.url)}\n`);
    await fetchVerified(file, options).catch((error: Error) => {
      process.stderr.write("  failed\n");
      failures.push(`  ${error.message}`);
    });
  }
  if (failures.length > 0) {
    const summary = `${failures.length} of ${files.length} files could not be fetched. Run the command again to carry on.`;
    throw new Error([summary, ...failures].join("\n"));
  }
}

/** Fetches one upstream file and returns its path. Only a verified file ever has its final name. */
export async function fetchVerified(file: Download, { dir, sourceMirror }: FetchOptions): Promise<string> {
  const [path, sumsPath] = [join(dir, mirrorPath(file.url)), join(dir, mirrorPath(file.checksumUrl))];
  const [url, sumsUrl] = [mirrored(file.url, sourceMirror), mirrored(file.checksumUrl, sourceMirror)];
  await mkdir(dirname(path), { recursive: true });
  await curl(sumsUrl, `${sumsPath}.part`, ["--silent", "--max-filesize", `${MAX_CHECKSUM_BYTES}`]);
  const wanted = publishedChecksum(await readFile(`${sumsPath}.part`, "utf8"), posix.basename(file.url));
  if (!wanted) throw new Error(`${shown(sumsUrl)} holds no SHA-256 for ${posix.basename(file.url)}`);

  const present = (await sha256(path)) === wanted;
  if (!present) {
    await fetchPart(url, `${path}.part`, wanted);
    await rename(`${path}.part`, path);
  }
  await rename(`${sumsPath}.part`, sumsPath);
  const size = ((await stat(path)).size / 2 ** 20).toFixed(1);
  process.stderr.write(`  ${present ? "already here" : "fetched"} and verified, ${size} MiB\n`);
  return path;
}

/** The SHA-256 that a checksum file gives for a name: alone in the file, or on that name's line among others. */
export function publishedChecksum(text: string, fileName: string): string | undefined {
  const lines = text.trim().split("\n");
  const entries = lines.map((line) => line.trim().split(/\s+\*?/));
  const entry = entries.find(([, name]) => (name ? posix.basename(name) === fileName : lines.length === 1));
  return entry?.[0]?.toLowerCase().match(/^[0-9a-f]{64}$/)?.[0];
}

async function fetchPart(url: string, part: string, wanted: string): Promise<void> {
  const display = process.stderr.isTTY ? "--progress-bar" : "--silent";
  if (existsSync(part)) {
    process.stderr.write("  resuming\n");
    await curl(url, part, [display, "--continue-at", "-"]).catch((error: CurlError) => {
      if (!CANNOT_RESUME.includes(error.status)) throw error;
    });
    if ((await sha256(part)) === wanted) return;
  }
  await curl(url, part, [display]);
  const actual = await sha256(part);
  if (actual === wanted) return;
  await rm(part, { force: true });
  throw new Error(`${shown(url)} has the SHA-256 ${actual}, but its checksum file says ${wanted}; it was discarded`);
}

async function sha256(path: string): Promise<string | undefined> {
  if (!existsSync(path)) return undefined;
  const hash = createHash("sha256");
  await pipeline(createReadStream(path), hash);
  return hash.digest("hex");
}

class CurlError extends Error {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

// curl, as on the nodes, because it obeys HTTPS_PROXY and the system's trust store, and Node 20's fetch does neither.
async function curl(url: string, output: string, flags: string[]): Promise<void> {
  const limits = ["--connect-timeout", "30", "--speed-limit", "1", "--speed-time", `${STALL_SECONDS}`, "--retry", "3"];
  const redirects = ["--location", "--proto-redir", url.startsWith("https:") ? "=https" : "=http,https"];
  const args = ["--fail", "--show-error", "--globoff", ...limits, ...redirects, ...flags, "--output", output];
  const child = spawn("curl", [...args, "--config", "-"], { stdio: ["pipe", "ignore", "pipe"] });
  let said = "";
  child.stderr.on("data", (chunk) => {
    said += chunk;
    if (flags.includes("--progress-bar")) process.stderr.write(chunk);
  });
  // On stdin, since a mirror's URL may hold a password. If curl is not there to read it, `once` says so.
  child.stdin.on("error", () => {}).end(`url = ${JSON.stringify(url)}\n`);
  const [status] = await once(child, "close").catch((error: Error) => {
    throw new Error(`curl could not be run (${error.message}); install it and put it on PATH`);
  });
  if (status === 0) return;
  const cause = said.match(/curl: \(\d+\).*/g)?.at(-1) ?? `curl ended with status ${status}`;
  throw new CurlError(`${shown(url)}: ${cause}`, status);
}

function shown(url: string): string {
  return Object.assign(new URL(url), { username: "", password: "" }).href;
}
