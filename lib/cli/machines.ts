import { type Command, InvalidArgumentError } from "commander";
import { generateAwsMachines } from "../aws/manifests/generate";
import { loadAwsMachines } from "../aws/manifests/load";
import type { GenerateAwsMachinesArgs, WriteAwsMachinesOptions } from "../aws/manifests/manifest";
import { writeAwsMachines } from "../aws/manifests/write";

interface CreateOptions extends Omit<GenerateAwsMachinesArgs, "rootVolumeGiB">, WriteAwsMachinesOptions {
  rootVolumeGib?: number;
}

export function register(program: Command): void {
  const machines = program.command("machines").description("Manage the manifests of EC2 machines");

  machines
    .command("create")
    .description("Write one manifest for each machine. Existing files are kept, and none is deleted.")
    .argument("<dir>", "the folder of one control plane or pool")
    .requiredOption("--name-prefix <prefix>", '"worker" gives worker-001, worker-002 and so on')
    .requiredOption("--count <number>", "how many machines, those that exist included", positive)
    .requiredOption("--instance-type <type>", "such as m7i.large")
    .requiredOption("--ami <id>", "the image's ID")
    .requiredOption("--subnets <names>", "keys of subnetIds, with commas between, taken in turn", names)
    .option("--root-volume-gib <number>", "the root volume's size (default: 50)", positive)
    .option("--public-ip", "give each machine a public address, which SSH then dials")
    .option("--overwrite", "replace these machines' files, and so drop their edits")
    .action(create);

  machines
    .command("list")
    .description("Check a folder of manifests and print its machines as JSON")
    .argument("<dir>", "the folder of one control plane or pool")
    .action((dir: string) => console.log(JSON.stringify(loadAwsMachines(dir), null, 2)));
}

function create(dir: string, { overwrite, rootVolumeGib, ...args }: CreateOptions): void {
  const written = writeAwsMachines(dir, generateAwsMachines({ ...args, rootVolumeGiB: rootVolumeGib }), { overwrite });
  for (const path of written) console.log(`Wrote ${path}`);
  const kept = args.count - written.length;
  if (kept > 0) console.log(`Kept ${kept} existing ${kept === 1 ? "file" : "files"}, whatever the options say.`);
}

function positive(text: string): number {
  if (!/^0*[1-9]\d*$/.test(text.trim())) throw new InvalidArgumentError("Give a whole number above 0.");
  return Number(text);
}

function names(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(",").map((name) => name.trim())];
}
