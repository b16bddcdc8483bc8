import type { Input } from "@pulumi/pulumi";

/** A bucket in AWS's S3, or in any store that speaks its protocol. It must exist. */
export interface S3Bucket {
  /** The bucket's name. */
  bucket: Input<string>;
  /**
   * The store's URL, such as `https://s3.example.com:9000`. For a private CA, use `trustedCAs`.
   * @default AWS
   */
  endpoint?: Input<string>;
  /**
   * The bucket's region.
   * @default "us-east-1"
   */
  region?: Input<string>;
  /**
   * The folder in the bucket. Clusters may share one, since each has a folder of its own in it.
   * @default "pulumi-kubeadm"
   */
  prefix?: Input<string>;
  /**
   * The ID of a key that may put, get, list and delete under `prefix`.
   * @default the machine's role, and for `restore` your own AWS credentials
   */
  accessKeyId?: Input<string>;
  /**
   * The secret of that key.
   * @default none
   */
  secretAccessKey?: Input<string>;
  /**
   * How many of each node's newest the bucket keeps. With 0, nothing is ever deleted.
   * @default the `keep` of `etcdBackup`
   */
  keep?: Input<number>;
}

/** Scheduled backups. Each is one archive with etcd's snapshot, the PKI and the key to the Secrets. */
export interface EtcdBackup {
  /**
   * When, as a systemd calendar event such as "hourly" or "*-*-* 03:00".
   * @default "daily"
   */
  schedule?: Input<string>;
  /**
   * How many of the newest each node keeps.
   * @default 7
   */
  keep?: Input<number>;
  /**
   * When each node restores its newest into a scratch etcd and reads a Secret from that: a calendar event, or "never".
   * @default "daily"
   */
  proofSchedule?: Input<string>;
  /**
   * A bucket to which each is sent, encrypted with `ageKey`.
   * @default none
   */
  s3?: Input<S3Bucket>;
  /**
   * What `age-keygen` prints. It stays in the stack, and the machines get only its public half. Older keys may follow
   * on lines of their own, for `restore`.
   * @default none
   */
  ageKey?: Input<string>;
  /**
   * A bash script that gets the path of each new archive as `$1`, to copy it elsewhere.
   * @default none
   */
  afterSnapshot?: Input<string>;
}
