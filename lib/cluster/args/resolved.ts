import type { Resolved } from "../../pulumi/resolved";
import type { Cluster } from "./cluster";
import type { ControlPlaneArgs } from "./control-plane";
import type { NodeArgs, NodeSettings } from "./node";
import type { WorkerPoolArgs } from "./worker-pool";

export type ControlPlaneSpec = Resolved<ControlPlaneArgs>;
export type WorkerPoolSpec = Resolved<WorkerPoolArgs>;
export type NodeSettingsSpec = Resolved<NodeSettings>;
export type NodeSpec = Resolved<NodeArgs>;
export type ClusterSpec = Resolved<Cluster>;
