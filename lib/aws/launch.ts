// The settings that EC2 can change only by stopping or replacing an instance.
import type { Problem } from "../validation/problems";
import { quoted } from "../validation/problems";
import { UNKNOWN } from "../validation/values";
import type { AwsMachineManifest } from "./manifests/manifest";

type Maybe<T> = T | typeof UNKNOWN;

/** An instance's outputs, under the provider's names. */
export interface InstanceRecord {
  id: Maybe<string>;
  instanceState: Maybe<string | undefined>;
  ami: Maybe<string>;
  instanceType: Maybe<string>;
  subnetId: Maybe<string>;
  keyName: Maybe<string | undefined>;
  privateIp: Maybe<string>;
  associatePublicIpAddress: Maybe<boolean>;
  userDataBase64: Maybe<string | undefined>;
}

export interface Launch {
  manifest: AwsMachineManifest;
  subnetId: Maybe<string>;
  keyName: Maybe<string>;
  instance: InstanceRecord;
}

// In an update the SDK fills an output that the state lacks from the new input, which would hide added user data.
// So every instance has some. Instances are compared with this text: it must never change.
const NO_USER_DATA = Buffer.from("#!/bin/sh\n").toString("base64");

/** As base64, which the provider reads back byte for byte. Its plain `userData` has been hashed in some versions. */
export function encodeUserData({ userData }: AwsMachineManifest): string {
  return userData ? Buffer.from(userData).toString("base64") : NO_USER_DATA;
}

const ADVICE = "Undo the edit and roll by new names: add a machine with the new setting, then delete this one.";

/** Where an existing instance differs from what is wanted, in a way that only a stop or a replacement could close. */
export function launchProblems(name: string, { manifest, subnetId, keyName, instance }: Launch): Problem[] {
  const { id } = instance;
  // Not created yet, or previewed by a provider whose own settings are unknown. The update checks again.
  if (id === UNKNOWN || instance.ami === UNKNOWN) return [];

  const problems: Problem[] = [];
  const report = (field: string, difference: string, harm: string): void => {
    const message = `${difference}, and the change would ${harm} it. ${ADVICE}`;
    problems.push({ path: ["machines", name, ...(field === "keyName" ? [] : [field])], message });
  };
  const compare = (field: string, verb: string, wanted: Maybe<string | boolean>, has: unknown, harm = "replace") => {
    if (has === UNKNOWN || has === wanted) return;
    const value = wanted === UNKNOWN ? "a value that this update has yet to make" : show(wanted);
    report(field, `${verb} ${value}, but instance ${id} has ${show(has)}`, harm);
  };

  compare("ami", "is", manifest.ami, instance.ami);
  compare("instanceType", "is", manifest.instanceType, instance.instanceType, "stop");
  compare("subnet", "stands for", subnetId, instance.subnetId);
  compare("keyName", "gets as keyName", keyName, instance.keyName);
  if (manifest.privateIp !== undefined) compare("privateIp", "is", manifest.privateIp, instance.privateIp);
  // A stopped instance gives its public address back, and a refresh then records it as having none.
  const lent = manifest.publicIp && instance.instanceState !== "running";
  if (!lent) compare("publicIp", "is", manifest.publicIp ?? false, instance.associatePublicIpAddress);
  // A preview presents an output that the state lacks as unknown. On an existing instance, that means none.
  const userData = (instance.userDataBase64 !== UNKNOWN && instance.userDataBase64) || NO_USER_DATA;
  if (userData !== encodeUserData(manifest)) report("userData", `differs from that of instance ${id}`, "stop");
  return problems;
}

function show(value: unknown): string {
  if (typeof value === "boolean") return String(value);
  return value ? quoted(String(value)) : "none";
}
