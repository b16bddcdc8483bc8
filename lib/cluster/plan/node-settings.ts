import { merge } from "../../validation/values";
import type { NodeSettingsSpec, NodeSpec } from "../args/resolved";

/** A node with its component's settings filled in. The component's other arguments are left out. */
export function nodeSettings(shared: NodeSettingsSpec, node: NodeSpec): NodeSpec {
  const { ssh, kubelet, labels, annotations, taints, files } = shared;
  return merge<NodeSpec>({ host: node.host, ssh, kubelet, labels, annotations, taints, files }, node);
}
