import type { OutputInstance } from "@pulumi/pulumi";
import type { Cluster } from "./cluster";
import type { ControlPlaneArgs } from "./control-plane";
import type { NodeArgs, NodeGroupArgs, NodeSettings } from "./node";
import type { Ssh } from "./ssh";
import type { WorkerPoolArgs } from "./worker-pool";

/** An argument type as plain data: each `Input<T>` in it, at any depth, becomes `T`. */
export type Resolved<T> = T extends Promise<unknown> | OutputInstance<unknown>
  ? never
  : T extends (infer Item)[]
    ? Resolved<Item>[]
    : T extends object
      ? { [Key in keyof T]: Resolved<T[Key]> }
      : T;

export type ControlPlaneSpec = Resolved<ControlPlaneArgs>;
export type WorkerPoolSpec = Resolved<WorkerPoolArgs>;
export type GroupSpec = Resolved<NodeGroupArgs>;
export type NodeSettingsSpec = Resolved<NodeSettings>;
export type NodeSpec = Resolved<NodeArgs>;
export type SshSpec = Resolved<Ssh>;
export type ClusterSpec = Resolved<Cluster>;
