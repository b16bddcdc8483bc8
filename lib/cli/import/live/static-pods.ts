// The flags and mounts of a running control plane, from its manifests, so that hand edits count too.

import { isDeepStrictEqual } from "node:util";
import { parse } from "yaml";
import { type Flag, flagsOf } from "../../../cluster/adoption/differences";
import { STATIC_PODS } from "../../../cluster/node/kubeadm";
import { type Args, type Draft, OBSTACLES } from "../draft";
import type { Found } from "./programs";
import type { SurveyedNode } from "./survey";

interface Container {
  name: string;
  command: string[];
  args?: string[];
  env?: { name: string }[];
  resources?: object;
  volumeMounts?: { name: string; mountPath: string; readOnly?: boolean }[];
}

interface Manifest {
  spec: { containers: [Container]; volumes?: { name: string; hostPath?: { path: string; type?: string } }[] };
}

/** Flags that follow from other arguments, or from how a member joined. An adoption passes over the same. */
const DERIVED = /^(initial-cluster.*|service-cluster-ip-range|cluster-cidr|allocate-node-cidrs|cluster-name)$/;
const OUR_ENCRYPTION: Flag = { name: "encryption-provider-config", value: "/etc/kubernetes/pki/encryption.yaml" };

function flagsIn({ spec }: Manifest): Flag[] {
  const [{ command, args = [] }] = spec.containers;
  return flagsOf([...command, ...args]).filter(({ name }) => !DERIVED.test(name));
}

function mountsIn({ spec }: Manifest): Args[] {
  return (spec.containers[0].volumeMounts ?? []).map(({ name, mountPath, readOnly = false }) => {
    const { path, type } = spec.volumes?.find((volume) => volume.name === name)?.hostPath ?? {};
    return { name, hostPath: path, mountPath, readOnly: readOnly && undefined, pathType: type || undefined };
  });
}

function podArgs(draft: Draft, pod: string, live: Manifest, plain: Manifest): Args {
  const [flags, plainFlags] = [flagsIn(live), flagsIn(plain)];
  // A flag in extraArgs replaces all of kubeadm's by that name, so one that repeats is given whole.
  const changed = new Set(
    flags.filter((flag) => !plainFlags.some((one) => isDeepStrictEqual(one, flag))).map(({ name }) => name),
  );
  for (const { name } of plainFlags.filter(({ name }) => !flags.some((flag) => flag.name === name))) {
    draft.todo.push(
      `The running ${pod} lacks kubeadm's --${name}, which a program cannot take away. Put it back in the manifest.`,
    );
  }
  const confines = flags.some(
    ({ name, value }) => name.endsWith("able-admission-plugins") && value.split(",").includes("NodeRestriction"),
  );
  if (changed.has("enable-admission-plugins") && !confines) {
    draft.todo.push(
      "Add NodeRestriction to the API server's --enable-admission-plugins, in its manifest and in the program.",
    );
  }
  const [[container], [usual]] = [live.spec.containers, plain.spec.containers];
  const variables = (container.env ?? [])
    .map(({ name }) => name)
    .filter((name) => !usual.env?.some((one) => one.name === name));
  if (variables.length > 0) {
    draft.notes.push(
      `${pod} has the environment variables ${variables.join(", ")}. Unless they are in clusterConfiguration, keep them with its patch.`,
    );
  }
  const plainMounts = mountsIn(plain);
  const resources = isDeepStrictEqual(container.resources, usual.resources) ? undefined : container.resources;
  return {
    extraArgs: flags.filter((flag) => changed.has(flag.name) && !isDeepStrictEqual(flag, OUR_ENCRYPTION)),
    extraVolumes: mountsIn(live).filter(
      (mount) => !plainMounts.some((one) => one.hostPath === mount.hostPath && one.mountPath === mount.mountPath),
    ),
    patch:
      resources && Object.keys(resources).length > 0
        ? { spec: { containers: [{ name: container.name, resources }] } }
        : undefined,
  };
}

function podsOf(draft: Draft, found: Found): Args {
  const pods = Object.entries(STATIC_PODS).flatMap(([argument, pod]) => {
    const [live, plain] = [found[pod], found[`${pod}-plain`]];
    return live && plain ? [[argument, podArgs(draft, pod, parse(live), parse(plain))]] : [];
  });
  return Object.fromEntries(pods);
}

export function mapStaticPods(draft: Draft, members: SurveyedNode[]): void {
  const read = members.flatMap(({ object, found }) =>
    found ? [{ name: object.metadata.name, found, pods: podsOf(draft, found) }] : [],
  );
  const [first, ...others] = read;
  if (!first) return;
  if (read.some(({ found }) => found.etcd === undefined)) draft.obstacles.push(OBSTACLES.externalEtcd);
  const encrypts = flagsIn(parse(first.found["kube-apiserver"] ?? "")).some((flag) =>
    isDeepStrictEqual(flag, OUR_ENCRYPTION),
  );
  Object.assign(draft.controlPlane, { encryptSecrets: encrypts }, first.pods);
  const inAnyOrder = (pod: unknown): string[] =>
    Object.values(pod ?? {})
      .flat()
      .map((part) => JSON.stringify(part))
      .sort();
  for (const { name, pods } of others) {
    for (const [argument, pod] of Object.entries(STATIC_PODS)) {
      if (isDeepStrictEqual(inAnyOrder(pods[argument]), inAnyOrder(first.pods[argument]))) continue;
      draft.todo.push(
        `${pod} has other settings on ${name} than on ${first.name}, whose are in the program. Make their manifests agree.`,
      );
    }
  }
}
