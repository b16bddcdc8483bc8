// The Pulumi plugin through which Python, Go and YAML programs make the components. Pulumi starts it once for each run.
import { readFileSync } from "node:fs";
import * as pulumi from "@pulumi/pulumi";
import { builtFile } from "../package-files";
import { runAsPlugin } from "../pulumi/internals/sdk";
import { construct } from "./components";

const schema = readFileSync(builtFile("schema.json"), "utf8");
const { version } = JSON.parse(schema) as { version: string };
const endRun = runAsPlugin();
let hasFailed = false;

function noteFailure(): void {
  hasFailed = true;
}

const provider: pulumi.provider.Provider = {
  version,
  schema,
  construct(...request) {
    const made = construct(...request);
    made.catch(noteFailure);
    return made;
  },
  // Pulumi calls this at the end of every run.
  async cancel() {
    if (!hasFailed) await endRun();
  },
};

process.on("unhandledRejection", noteFailure);
void pulumi.provider.main(provider, process.argv.slice(2));
