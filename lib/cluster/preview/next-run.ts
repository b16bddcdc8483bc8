// A component as the program now declares it, as far as a preview knows.

import type * as pulumi from "@pulumi/pulumi";
import { knownValue } from "../../pulumi/checked-arguments";
import { mapValues, sortedByKey } from "../../text/order";
import { entriesOf, hasUnknown, isMap, UNKNOWN, valueAt } from "../../validation/values";
import type { NodeGroupArgs } from "../args/node";
import type { NodeSpec } from "../args/resolved";
import { PACKAGE_DIGEST } from "../commands/package-link";
import type { NodeComponent } from "../component";
import { nodeSettings } from "../plan/node-settings";
import type { ClusterSettings, ComponentPlan, NodePlan } from "../plan/plan";
import { wipesMachines } from "../plan/plan";
import { maskSecrets } from "../steps/prepare/summary";
import type { NextComponent } from "./forecast";

/** As a request to `prepare` has them. A TOML file is rendered in the order of its keys. */
function inKeyOrder(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(inKeyOrder);
  return isMap(value) ? mapValues(sortedByKey(value), inKeyOrder) : value;
}

/** A node's own map would hide that the component's, with which it is merged, is not known. */
function partlyKnownSettings(shared: ComponentPlan["args"], own: NodeSpec): NodeSpec {
  const merged = nodeSettings(shared, own);
  const isHidden = (key: string): boolean => isMap(valueAt(own, [key])) && hasUnknown(valueAt(shared, [key]));
  const hidden = Object.keys(merged).filter((key) => key !== "ssh" && isHidden(key));
  return inKeyOrder({ ...merged, ...Object.fromEntries(hidden.map((key) => [key, UNKNOWN])) }) as NodeSpec;
}

export async function nextComponent(component: NodeComponent, keys?: pulumi.Output<string>): Promise<NextComponent> {
  const { title, role, maxUnavailable } = component;
  const { nodes, cluster: _, ...shared } = component.args as NodeGroupArgs & { cluster?: unknown };
  const hosts = maskSecrets(mapValues(nodes, ({ host }) => host));
  const [cluster, args, specs] = inKeyOrder(await knownValue([component.clusterSettings, shared, nodes])) as [
    ClusterSettings,
    ComponentPlan["args"],
    Record<string, NodeSpec>,
  ];
  const planOf = (name: string): NodePlan => ({
    role,
    cluster,
    args,
    name,
    node: partlyKnownSettings(args, specs[name] as NodeSpec),
  });
  const shownHosts = entriesOf(await knownValue(hosts)).filter(
    ([name, host]) => typeof host === "string" && host === specs[name]?.host,
  );
  return {
    title,
    role,
    nodes: new Map([...component.nodePlans.keys()].map((name) => [name, planOf(name)])),
    publicHosts: new Map(shownHosts as [string, string][]),
    wipe: wipesMachines(component.args),
    maxUnavailable,
    packageDigest: PACKAGE_DIGEST,
    keys: await knownValue(keys),
  };
}
