// Pulumi tells a delete nothing of the rest of its run, so one step leaves a note for another in the temporary folder.
// A note that is lost, as on a new CI runner, makes the reader wipe less and never more.
import { createHash } from "node:crypto";
import { readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const LIFE_MS = 24 * 3600 * 1000;

function pathOf(subject: string): string {
  const digest = createHash("sha256").update(`${process.getuid?.()} ${subject}`).digest("hex").slice(0, 24);
  return join(tmpdir(), `pulumi-kubeadm-note-${digest}`);
}

export function dropNote(subject: string): void {
  rmSync(pathOf(subject), { force: true });
}

export function leaveNote(subject: string, text: string): void {
  dropNote(subject);
  writeFileSync(pathOf(subject), text, { mode: 0o600, flag: "wx" });
}

/** Only this user's own notes count, and only for a day. */
export function readNote(subject: string): string | undefined {
  const file = statSync(pathOf(subject), { throwIfNoEntry: false });
  if (!file || file.uid !== process.getuid?.() || Date.now() - file.mtimeMs > LIFE_MS) return undefined;
  return readFileSync(pathOf(subject), "utf8");
}
