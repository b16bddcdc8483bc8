// A site without internet: a file mirror, two "ECR" registries and one with a password and a private CA.
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { CLI, eventually } from "../harness/process";

/** On the lab's bridge, below the machines' addresses. */
const ADDRESS = "10.77.0.2";
const TOKEN_SECONDS = 90;

export const KEYS_ECR = "111111111111.dkr.ecr.eu-west-1.amazonaws.com";
export const ROLE_ECR = "222222222222.dkr-ecr.us-east-1.on.aws";
export const HARBOR = "harbor.lab.test";
export const KEYS = { accessKeyId: "AKIALAB", secretAccessKey: "lab-secret-access-key" };

/** Starts the site's servers, and makes them all that the machines can find by name. `lab.down()` ends them. */
export async function startSite(lab) {
  const folder = join(lab.folder, "site");
  const read = (name) => readFileSync(join(folder, name), "utf8");
  mkdirSync(folder);
  writeFileSync(join(folder, "events.jsonl"), "");
  certify(folder, "private-ca");
  certify(folder, HARBOR, join(folder, "private-ca"));
  for (const host of [KEYS_ECR, ROLE_ECR]) certify(folder, host, join(lab.folder, "ca"));

  const users = [{ account: KEYS_ECR.slice(0, 12), ...KEYS }];
  const aws = { users, roleAccount: ROLE_ECR.slice(0, 12), tokenSeconds: TOKEN_SECONDS };
  const settings = { aws, logins: {}, images: {} };
  const save = () => {
    writeFileSync(join(folder, "settings.new"), JSON.stringify(settings));
    renameSync(join(folder, "settings.new"), join(folder, "settings.json"));
  };
  save();

  await lab.run(["ip", "address", "add", `${ADDRESS}/24`, "dev", "br0"]);
  const servers = lab.spawn(["node", join(__dirname, "serve.mjs"), folder, ADDRESS]);
  await eventually(60, () => expect(servers.seen.output).toContain("listening"));
  const names = `${ADDRESS} ${KEYS_ECR} ${ROLE_ECR} ${HARBOR}`;
  for (const machine of Object.keys(lab.hosts)) {
    await lab.ssh(machine, `sed -i '/dl\\.k8s\\.io/c ${names}' /etc/hosts`);
  }

  const awsUrl = `http://${ADDRESS}:8081`;
  return {
    downloadMirror: `http://${ADDRESS}:8080`,
    privateCA: read("private-ca.crt"),
    /** For `ecr.env`: sends the plugin to the stand-in for both the API and the instance's metadata. */
    awsEnv: { AWS_ENDPOINT_URL: awsUrl, AWS_EC2_METADATA_SERVICE_ENDPOINT: awsUrl },
    /** Runs `artifacts` against the lab's upstream to fill the file mirror, and returns its list. */
    async download(...flags) {
      const command = ["node", CLI, "artifacts", "--json"];
      const env = { CURL_CA_BUNDLE: join(lab.folder, "ca.crt") };
      return JSON.parse(await lab.run([...command, "--download", join(folder, "mirror"), ...flags], { env }));
    },
    /** Makes an image of the lab's upstream available under a name in one of the site's registries. */
    copy(source, target) {
      settings.images[target] = source.replace(/^[^/]+\/|:[^:]+$/g, "");
      save();
    },
    setLogin(host, login) {
      settings.logins[host] = login;
      save();
    },
    /** What the servers have done so far: "token", "pull" or "file". */
    events: (type) =>
      read("events.jsonl")
        .split("\n")
        .slice(0, -1)
        .map((line) => JSON.parse(line))
        .filter((event) => event.type === type),
  };
}

/** Writes NAME.key and NAME.crt: a server's if `issuer` is the path of a CA without its ending, else a new CA's. */
function certify(folder, name, issuer = "") {
  const key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes", "-keyout", `${name}.key`];
  const signed = ["-CA", `${issuer}.crt`, "-CAkey", `${issuer}.key`];
  const server = ["-addext", "basicConstraints=CA:false", "-addext", `subjectAltName=DNS:${name}`];
  const args = ["req", "-x509", ...key, "-subj", `/CN=${name}`, "-out", `${name}.crt`];
  execFileSync("openssl", issuer ? [...args, ...signed, ...server] : args, { cwd: folder, stdio: "pipe" });
}
