// Reads a cluster's backups in its bucket, from the user's computer. cluster/backups/bucket.sh puts them there.

import { createWriteStream } from "node:fs";
import type { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { rootCertificates } from "node:tls";
import type { BucketSettings } from "../cluster/backups/settings";

export interface SentBackup {
  /** NODE/FILE, by which `restore --from-bucket` takes it. */
  name: string;
  /** By its node's clock, in RFC 3339. */
  takenAt: string;
  bytes: number;
}

export interface Bucket {
  /** Newest first. */
  list(): Promise<SentBackup[]>;
  download(name: string, path: string): Promise<void>;
}

const SENT_NAME = /^[^/]+\/(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)Z-scheduled\.tar\.gz\.age$/;
const CONNECT_MS = 10_000;
const SILENCE_MS = 60_000;

export function openBucket(settings: BucketSettings, clusterId: string, trustedCAs: string[]): Bucket {
  // It takes longer to load than the other commands take to start.
  const s3: typeof import("@aws-sdk/client-s3") = require("@aws-sdk/client-s3");
  const { bucket: Bucket, prefix, region, endpoint, credentials } = settings;
  const folder = `${prefix && `${prefix}/`}${clusterId}/`;
  const httpsAgent = trustedCAs.length > 0 ? { ca: [...rootCertificates, ...trustedCAs] } : undefined;
  const client = new s3.S3Client({
    region,
    endpoint,
    credentials,
    forcePathStyle: endpoint !== undefined,
    requestHandler: { connectionTimeout: CONNECT_MS, socketTimeout: SILENCE_MS, httpsAgent },
  });
  const explain = ({ name, message }: Error): never => {
    const advice = "You can also fetch the object with any S3 tool, and give `restore` the file.";
    throw new Error(`s3://${Bucket}/${folder} cannot be read from this computer: ${message || name}. ${advice}`);
  };

  async function list(): Promise<SentBackup[]> {
    const found: SentBackup[] = [];
    for await (const { Contents = [] } of s3.paginateListObjectsV2({ client }, { Bucket, Prefix: folder })) {
      for (const { Key = "", Size = 0 } of Contents) {
        const name = Key.slice(folder.length);
        if (SENT_NAME.test(name))
          found.push({ name, takenAt: name.replace(SENT_NAME, "$1-$2-$3T$4:$5:$6Z"), bytes: Size });
      }
    }
    return found.sort((a, b) => b.takenAt.localeCompare(a.takenAt));
  }

  async function download(name: string, path: string): Promise<void> {
    const { Body } = await client.send(new s3.GetObjectCommand({ Bucket, Key: folder + name }));
    await pipeline(Body as Readable, createWriteStream(path, { mode: 0o600 }));
  }

  return { list: () => list().catch(explain), download: (name, path) => download(name, path).catch(explain) };
}
