export type { AwsMachinesArgs } from "./aws/args";
export { AwsMachines } from "./aws/aws-machines";
export { generateAwsMachines } from "./aws/manifests/generate";
export { loadAwsMachines } from "./aws/manifests/load";
export type {
  AwsMachineManifest,
  GenerateAwsMachinesArgs,
  ManifestTaint,
  WriteAwsMachinesOptions,
} from "./aws/manifests/manifest";
export { writeAwsMachines } from "./aws/manifests/write";
