// Pulumi's mocks with a memory: instances keep their IDs between runs, and ignoreChanges keeps first values.
// This follows what the engine and the provider document. It does not prove that they behave so.
import * as pulumi from "@pulumi/pulumi";
import { getMonitor, waitForRPCs } from "@pulumi/pulumi/runtime/settings";
import { knownValue } from "../../../lib/pulumi/checked-arguments";

const INSTANCE = "aws:ec2/instance:Instance";

const nameOf = (urn) => `${urn.split("::")[2].split(":").at(-1)} ${urn.split("::")[3]}`;

export class MockStack {
  /** Outputs by "Type name". */
  state = {};
  launched = 0;

  preview = (program) => this.run(program, true);
  up = (program) => this.run(program, false);

  async run(program, preview) {
    const resources = {};
    const newResource = ({ type, name, inputs }) => {
      const key = `${type.split(":").at(-1)} ${name}`;
      const resource = Object.assign(resources[key], { inputs });
      const old = this.state[key];
      if (preview && !old) return { id: undefined, state: inputs };
      const state = old ? { ...old, ...inputs } : this.create(type, name, inputs);
      for (const field of old ? resource.ignoreChanges : []) {
        if (field in old) state[field] = old[field];
        else delete state[field];
      }
      if (!preview) this.state[key] = state;
      return { id: state.id, state };
    };
    await pulumi.runtime.setMocks({ newResource, call: refuseCall }, "project", "stack", preview);

    const monitor = getMonitor();
    const register = monitor.registerResource.bind(monitor);
    monitor.registerResource = (request, callback) => {
      const links = request.getPropertydependenciesMap();
      resources[`${request.getType().split(":").at(-1)} ${request.getName()}`] = {
        type: request.getType(),
        ignoreChanges: request.getIgnorechangesList(),
        dependsOn: request.getDependenciesList().map(nameOf).sort(),
        linked: [...links.keys()].filter((field) => links.get(field).getUrnsList().length > 0).sort(),
      };
      return register(request, callback);
    };

    // A refusal reaches the language host as an unhandled rejection.
    const errors = new Set();
    const listeners = process.listeners("unhandledRejection");
    const failed = new Promise((resolve) =>
      process.removeAllListeners("unhandledRejection").on("unhandledRejection", (error) => resolve(errors.add(error))),
    );
    const finished = async () => {
      const result = await knownValue(await program());
      await waitForRPCs();
      return result;
    };
    const result = await Promise.race([finished().catch((error) => errors.add(error)), failed]);
    for (let turn = 0; turn < 20; turn++) await new Promise(setImmediate);
    process.removeAllListeners("unhandledRejection");
    for (const listener of listeners) process.on("unhandledRejection", listener);
    return { resources, result, error: [...errors].map((error) => error.message).join("\n") };
  }

  create(type, name, inputs) {
    const kind = type.split(":").at(-1);
    if (type !== INSTANCE) {
      const id = `${{ Subnet: "subnet", SecurityGroup: "sg" }[kind] ?? "id"}-${name}`;
      const arn = `arn:aws:service:eu-west-1:123456789012:${kind.toLowerCase()}/${name}`;
      const repositoryUrl = `123456789012.dkr.ecr.eu-west-1.amazonaws.com/${name}`;
      return { id, arn, name: `${name}-0a1b`, keyName: name, dnsName: "lb.example.com", repositoryUrl, ...inputs };
    }
    const n = ++this.launched;
    const publicIp = inputs.associatePublicIpAddress ? `203.0.113.${n}` : "";
    const computed = { instanceState: "running", availabilityZone: "eu-west-1a", privateIp: `10.0.0.${n}`, publicIp };
    return { id: `i-${n}`, ...computed, ...inputs };
  }
}

function refuseCall({ token }) {
  throw new Error(`unexpected call of ${token}`);
}
