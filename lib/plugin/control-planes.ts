// A control plane's `cluster` leaves the plugin as data, and comes back as an argument of a pool or an ingress.
// Those behave as in TypeScript only with the control plane itself, so this file finds it again.
import { isDeepStrictEqual } from "node:util";
import * as pulumi from "@pulumi/pulumi";
import type { ControlPlane } from "../cluster/control-plane/control-plane";
import { knownValue } from "../pulumi/checked-arguments";
import { dependencyUrns } from "../pulumi/internals/sdk";
import { hasUnknown } from "../validation/values";

interface Finished {
  controlPlane: ControlPlane;
  cluster: unknown;
  /** Its own URN, and those of the steps that its `cluster` comes from. */
  urns: string[];
}

const finished: Finished[] = [];

/** Resolves when its `cluster` has. */
export async function rememberControlPlane(controlPlane: ControlPlane): Promise<void> {
  const [cluster, urns] = await Promise.all([
    knownValue(controlPlane.cluster),
    dependencyUrns(pulumi.all([controlPlane.urn, controlPlane.cluster.id])),
  ]);
  finished.push({ controlPlane, cluster, urns });
}

/** Some languages drop an empty field, and others fill it in. */
function withoutEmptyFields(value: unknown): unknown {
  return JSON.parse(JSON.stringify([value], (_key, field) => field || undefined));
}

/**
 * The control plane of this run whose `cluster` this is. There is none for a cluster from another stack, or for one that
 * the program has edited. Where a preview does not know the value, it is judged by what it depends on.
 */
export async function controlPlaneOf(cluster: unknown): Promise<ControlPlane | undefined> {
  const [given, dependencies] = await Promise.all([knownValue(cluster), dependencyUrns(pulumi.output(cluster))]);
  const matches = finished.filter((one) =>
    hasUnknown(given)
      ? one.urns.some((urn) => dependencies.includes(urn))
      : isDeepStrictEqual(withoutEmptyFields(given), withoutEmptyFields(one.cluster)),
  );
  return matches.length === 1 ? matches[0]?.controlPlane : undefined;
}
