import type { Input } from "@pulumi/pulumi";
import type { AwsMachineManifest } from "./manifests/manifest";

/** The arguments of an AwsMachines. */
export interface AwsMachinesArgs {
  /**
   * The machines by Node name, as plain values.
   * @example loadAwsMachines("machines/workers")
   */
  machines: Record<string, AwsMachineManifest>;
  /**
   * The subnets, by the names that manifests give as `subnet`.
   * @example { a: subnetA.id, b: subnetB.id }
   */
  subnetIds: Input<Record<string, Input<string>>>;
  /** The security groups of every instance. */
  securityGroupIds: Input<Input<string>[]>;
  /** The EC2 key pair for SSH. It cannot change while a machine that was launched with it is listed. */
  keyName: Input<string>;
  /**
   * The name of an IAM instance profile.
   * @default a new profile whose role may pull from ECR and do nothing else
   */
  instanceProfile?: Input<string>;
  /**
   * Target groups of type `instance` that every machine joins before kubeadm runs, under names of your choice.
   * @default {}
   * @example { api: apiTargets.arn }
   */
  targetGroupArns?: Record<string, Input<string>>;
  /**
   * Adds the tag `kubernetes.io/cluster/NAME: owned`, which the AWS cloud controller looks for.
   * @default no such tag
   */
  clusterName?: Input<string>;
  /**
   * Tags of every instance and root volume, and of the default role.
   * @default {}
   */
  tags?: Input<Record<string, Input<string>>>;
}
