// The API server's encryption configuration, as a list of providers. The first writes Secrets, and all read them.

import { randomBytes } from "node:crypto";
import { parse } from "yaml";
import { toYaml } from "../../text/serialize";
import type { PkiFiles } from "./keyring";
import { ENCRYPTION_FILE } from "./keyring";

export interface Provider {
  identity?: object;
  secretbox?: { keys: { name: string; secret: string }[] };
}

interface Configuration {
  resources?: { resources?: string[]; providers?: Provider[] }[];
}

/** It stores Secrets as they are. */
export const PLAIN: Provider = { identity: {} };

const isKey = (provider: Provider): boolean => !("identity" in provider);
const rulesOf = (files: PkiFiles): Configuration["resources"] => parse(files[ENCRYPTION_FILE] ?? "")?.resources;

export function providersOf(files: PkiFiles): Provider[] {
  return rulesOf(files)?.[0]?.providers ?? [PLAIN];
}

export function keysOf(files: PkiFiles): Provider[] {
  return providersOf(files).filter(isKey);
}

/** An adopted cluster's file may have rules for other resources, whose data a rotation would not write again. */
export function coversOnlySecrets(files: PkiFiles): boolean {
  const covered = rulesOf(files)?.flatMap(({ resources = [] }) => resources) ?? ["secrets"];
  return covered.join() === "secrets";
}

export function withProviders(providers: Provider[]): PkiFiles {
  const resources = [{ resources: ["secrets"], providers }];
  return {
    [ENCRYPTION_FILE]: toYaml({ apiVersion: "apiserver.config.k8s.io/v1", kind: "EncryptionConfiguration", resources }),
  };
}

export function newProvider(): Provider {
  const key = { name: `key-${randomBytes(4).toString("hex")}`, secret: randomBytes(32).toString("base64") };
  return { secretbox: { keys: [key] } };
}

/** How each Secret begins in etcd once the first provider has written it, if that provider is one of ours. */
export function storedPrefix(files: PkiFiles): string | undefined {
  const name = providersOf(files)[0]?.secretbox?.keys[0]?.name;
  return name && `k8s:enc:secretbox:v1:${name}:`;
}
