// `etcdBackup` with its defaults filled in.

import { DEFAULTS } from "../plan/defaults";
import type { ComponentPlan } from "../plan/plan";

export interface BackupSettings {
  schedule: string;
  keep: number;
  /** Absent where backups are never proved. */
  proofSchedule?: string;
}

export function backupSettings({ args: { etcdBackup } }: ComponentPlan): BackupSettings | undefined {
  if (etcdBackup === undefined) return undefined;
  const proofSchedule = etcdBackup.proofSchedule?.trim() ?? DEFAULTS.proofSchedule;
  return {
    schedule: etcdBackup.schedule?.trim() ?? DEFAULTS.backupSchedule,
    keep: etcdBackup.keep ?? DEFAULTS.keptBackups,
    proofSchedule: proofSchedule === "never" ? undefined : proofSchedule,
  };
}

export interface BucketSettings {
  bucket: string;
  /** Without a slash at either end. It may be empty. */
  prefix: string;
  region: string;
  endpoint?: string;
  /** Secret. */
  credentials?: { accessKeyId: string; secretAccessKey: string };
  keep: number;
}

export function bucketSettings({ args: { etcdBackup } }: ComponentPlan): BucketSettings | undefined {
  if (etcdBackup?.s3 === undefined) return undefined;
  const { bucket, endpoint, region, prefix, accessKeyId, secretAccessKey, keep } = etcdBackup.s3;
  return {
    bucket,
    prefix: (prefix ?? DEFAULTS.bucketPrefix).split("/").filter(Boolean).join("/"),
    region: region ?? DEFAULTS.bucketRegion,
    endpoint,
    credentials:
      accessKeyId && secretAccessKey
        ? { accessKeyId: accessKeyId.trim(), secretAccessKey: secretAccessKey.trim() }
        : undefined,
    keep: keep ?? etcdBackup.keep ?? DEFAULTS.keptBackups,
  };
}

/** The bucket and the prefix, as rclone names a folder. */
export function bucketFolder(plan: ComponentPlan): string | undefined {
  const settings = bucketSettings(plan);
  return settings && [settings.bucket, settings.prefix].filter(Boolean).join("/");
}

/** rclone's settings for the bucket, by the ends of the names that they have in its environment. */
export function rcloneSettings(plan: ComponentPlan): Record<string, string> {
  const settings = bucketSettings(plan);
  if (!settings) return {};
  const { endpoint, region, credentials } = settings;
  return {
    TYPE: "s3",
    REGION: region,
    // Otherwise it would try to make the bucket, which takes more rights.
    NO_CHECK_BUCKET: "true",
    ...(endpoint ? { PROVIDER: "Other", ENDPOINT: endpoint } : { PROVIDER: "AWS" }),
    ...(credentials
      ? { ACCESS_KEY_ID: credentials.accessKeyId, SECRET_ACCESS_KEY: credentials.secretAccessKey }
      : { ENV_AUTH: "true" }),
  };
}
