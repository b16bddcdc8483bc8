// From a ControlPlane's arguments to what its steps need.

import * as pulumi from "@pulumi/pulumi";
import { versionWarning } from "../../releases/versions";
import type { ControlPlaneArgs } from "../args/control-plane";
import type { NodeComponent } from "../component";
import { nodeComponent } from "../component";
import type { ClusterArguments, ClusterSettings, ComponentPlan } from "../plan/plan";
import { CLUSTER_ARGUMENTS, CLUSTER_SETTINGS, clusterSettings } from "../plan/plan";
import type { WhenChecked } from "../validate/when-checked";

/** From the few arguments that decide them, so that pools can prepare while the others are still unknown. */
export function clusterSettingsOf(
  resource: pulumi.Resource,
  name: string,
  args: ControlPlaneArgs,
  whenChecked: WhenChecked,
): pulumi.Output<ClusterSettings> {
  const chosen = Object.fromEntries(CLUSTER_ARGUMENTS.map((key) => [key, args[key]]));
  return pulumi.unsecret(whenChecked(chosen)).apply((resolved) => {
    const given = resolved as ClusterArguments;
    const warning = versionWarning(given.version);
    if (warning) pulumi.log.warn(warning, resource);
    return clusterSettings(name, given);
  });
}

export function controlPlaneComponent(
  resource: pulumi.ComponentResource,
  name: string,
  args: ControlPlaneArgs,
  {
    settings,
    whenChecked,
    isRetained,
  }: { settings: pulumi.Output<ClusterSettings>; whenChecked: WhenChecked; isRetained: boolean },
): NodeComponent {
  const { nodes, ...shared } = args;
  const role = "control-plane";
  const plan = pulumi
    .all([settings, whenChecked(shared)])
    .apply(([cluster, args]) => ({ role, cluster, args }) as ComponentPlan);
  const eachSetting = Object.fromEntries(CLUSTER_SETTINGS.map((field) => [field, settings[field]]));
  const title = `ControlPlane "${name}"`;
  return nodeComponent(
    {
      resource,
      name,
      title,
      role,
      args,
      isRetained,
      clusterSettings: eachSetting,
      plan,
      previewedArgs: shared,
      maxUnavailable: 1,
    },
    whenChecked,
  );
}

/**
 * A line for each listed machine. Pulumi keeps what `prepare` last reported, so a node that has joined since would go on
 * counting as blank. With this list among its inputs, every node is looked at again whenever the list changes.
 */
export function peersOf({ nodes }: ControlPlaneArgs, whenChecked: WhenChecked): pulumi.Output<string[]> {
  const rows = Object.entries(nodes).map(([name, { host, id, offline }]) => [name, host, id, offline]);
  return whenChecked(rows).apply((resolved) => resolved.map(String).sort());
}
