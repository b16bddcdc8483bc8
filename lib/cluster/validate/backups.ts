// The ControlPlane's `etcdBackup`.

import * as z from "zod";
import { format, line, secretFormat, wholeNumber } from "../../validation/formats";
import type { Problem } from "../../validation/problems";
import { isMap, valueAt } from "../../validation/values";
import { whyNotAgeKey } from "../backups/age-key";
import { url } from "./component";

const MAX_KEPT = 10_000;

const bucket = format((text) => {
  if (/^s3:|\//.test(text))
    return "is more than a bucket's name: give a folder in prefix, and a store's URL in endpoint";
  return /^[A-Za-z0-9][\w.-]{1,254}$/.test(text)
    ? undefined
    : "is not a bucket's name: use letters, digits, dots and dashes";
});

const prefix = format((text) => {
  const isPlain = /^[\w./-]{0,512}$/.test(text) && !text.split("/").some((name) => /^\.\.?$/.test(name));
  return isPlain
    ? undefined
    : "is not a plain folder: use up to 512 letters, digits, dots, dashes, underscores and slashes";
});

const endpoint = url("https", "http").refine(
  (text) => !text.includes("@"),
  "has a login in it: give that in accessKeyId and secretAccessKey",
);

// A key that was saved in a file ends in a line break.
const credential = secretFormat((text) =>
  /^[!-~]{1,1024}$/.test(text.trim()) ? undefined : "is not one word of printable ASCII",
);

const s3 = z
  .strictObject({
    endpoint,
    prefix,
    region: format((text) => (/^[\w-]{1,63}$/.test(text) ? undefined : "is not a region such as eu-central-1")),
    accessKeyId: credential,
    secretAccessKey: credential,
    keep: wholeNumber(0, MAX_KEPT),
  })
  .partial()
  .extend({ bucket });

export const etcdBackup = z
  .strictObject({
    schedule: line,
    proofSchedule: line,
    keep: wholeNumber(1, MAX_KEPT),
    s3,
    ageKey: secretFormat(whyNotAgeKey),
    afterSnapshot: z.string(),
  })
  .partial();

export function backupProblems(args: unknown): Problem[] {
  const store = valueAt(args, ["etcdBackup", "s3"]);
  if (!isMap(store)) return [];
  const problems: Problem[] = [];
  if (valueAt(args, ["etcdBackup", "ageKey"]) === undefined) {
    const message = "is required with s3, since a backup holds every key of the cluster: make one with age-keygen";
    problems.push({ path: ["etcdBackup", "ageKey"], message });
  }
  const missing = ["accessKeyId", "secretAccessKey"].filter((name) => store[name] === undefined);
  if (missing.length === 1) {
    const message = "is required with the key's other half: give both, or neither for the machine's role";
    problems.push({ path: ["etcdBackup", "s3", ...missing], message });
  }
  return problems;
}
