// The registry scenario proves something only if its stand-ins refuse what AWS and a real registry would.
import { execFile } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, test } from "vitest";
import { createAws } from "../../e2e/registry/aws.mjs";
import { createFront } from "../../e2e/registry/front.mjs";

const HOST = "111111111111.dkr.ecr.eu-west-1.amazonaws.com";
const ROLE_HOST = "222222222222.dkr-ecr.eu-west-1.on.aws";
const servers = [];
const url = {};
let time = Date.now();

const aws = createAws({
  users: [{ account: "111111111111", accessKeyId: "AKIA1", secretAccessKey: "right" }],
  roleAccount: "222222222222",
  tokenSeconds: 60,
  now: () => time,
});

async function listen(name, handler) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  servers.push(server);
  await once(server, "listening");
  url[name] = `http://127.0.0.1:${server.address().port}`;
  return server.address().port;
}

beforeAll(async () => {
  await listen("aws", aws.handle);
  const backendPort = await listen("backend", (request, reply) => reply.end(request.url));
  const images = () => ({ [`${HOST}/k8s/flannel:v1`]: "flannel-io/flannel" });
  await listen("front", createFront({ accepts: aws.accepts, images, backendPort }));
});

afterAll(() => {
  for (const server of servers) server.close();
});

const curl = async (...args) => (await promisify(execFile)("curl", ["-s", "--noproxy", "*", ...args])).stdout;
const pull = (login, path) => curl("-u", login, "-H", `Host: ${HOST}`, `${url.front}/v2/${path}`);

async function login(keys, { region = "eu-west-1", session = "" } = {}) {
  const headers = [
    "-H",
    "X-Amz-Target: ECR.GetAuthorizationToken",
    ...(session ? ["-H", `X-Amz-Security-Token: ${session}`] : []),
  ];
  const answer = JSON.parse(
    await curl("--aws-sigv4", `aws:amz:${region}:ecr`, "-u", keys, ...headers, "-d", "{}", url.aws),
  );
  return answer.__type ?? atob(answer.authorizationData[0].authorizationToken);
}

test("only the right secret gets a token", async () => {
  expect(await login("AKIA1:right")).toMatch(/^AWS:/);
  expect(await login("AKIA1:wrong")).toBe("UnrecognizedClientException");
});

test("a token opens one account's registry in one region, until it expires", async () => {
  const token = await login("AKIA1:right");
  expect(await pull(token, "k8s/flannel/manifests/v1")).toBe("/v2/flannel-io/flannel/manifests/v1");
  expect(aws.accepts(ROLE_HOST, token)).toBe(false);
  expect(aws.accepts(HOST, await login("AKIA1:right", { region: "us-east-1" }))).toBe(false);
  time += 60_000;
  expect(await pull(token, "k8s/flannel/manifests/v1")).toContain("UNAUTHORIZED");
});

test("the front serves no image or tag that it was not given", async () => {
  const token = await login("AKIA1:right");
  for (const path of ["k8s/flannel/manifests/v2", "k8s/pause/manifests/v1", "k8s/pause/blobs/sha256:00"]) {
    expect(await pull(token, path)).toContain("NAME_UNKNOWN");
  }
  expect(await pull(token, "k8s/flannel/blobs/sha256:00?ns=x")).toBe("/v2/flannel-io/flannel/blobs/sha256:00");
});

test("the instance role needs a metadata token, and its keys their session token", async () => {
  const roleUrl = `${url.aws}/latest/meta-data/iam/security-credentials/node`;
  expect(await curl("-w", "%{http_code}", roleUrl)).toBe("401");
  const header = `X-aws-ec2-metadata-token: ${await curl("-X", "PUT", `${url.aws}/latest/api/token`)}`;
  const role = JSON.parse(await curl("-H", header, roleUrl));
  const keys = `${role.AccessKeyId}:${role.SecretAccessKey}`;
  expect(await login(keys)).toBe("UnrecognizedClientException");
  expect(aws.accepts(ROLE_HOST, await login(keys, { session: role.Token }))).toBe(true);
});
