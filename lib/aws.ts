export type { AwsMachinesArgs } from "./components/aws-machines/args";
export { AwsMachines } from "./components/aws-machines/aws-machines";
export { generateAwsMachines } from "./model/aws/generate";
export { loadAwsMachines } from "./model/aws/load";
export type {
  AwsMachineManifest,
  GenerateAwsMachinesArgs,
  ManifestTaint,
  WriteAwsMachinesOptions,
} from "./model/aws/manifest";
export { writeAwsMachines } from "./model/aws/write";
