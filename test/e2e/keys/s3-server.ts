// SeaweedFS beside the lab's gateway, with a certificate from the lab's CA.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { eventually } from "../harness/process";

const GATEWAY = "10.77.0.1";
const KEYS = { accessKeyId: "backups", secretAccessKey: "it's/a+$ecret`key" };

export async function startS3Server(lab, bucket) {
  const cwd = join(lab.folder, "s3");
  mkdirSync(cwd);
  const request = [
    "req",
    "-x509",
    "-newkey",
    "rsa:2048",
    "-nodes",
    "-keyout",
    "s3.key",
    "-out",
    "s3.crt",
    "-subj",
    "/CN=s3",
  ];
  const signed = ["-CA", "../ca.crt", "-CAkey", "../ca.key", "-addext", `subjectAltName=IP:${GATEWAY}`];
  execFileSync("openssl", [...request, ...signed], { cwd, stdio: "pipe" });
  const credentials = [{ accessKey: KEYS.accessKeyId, secretKey: KEYS.secretAccessKey }];
  writeFileSync(
    join(cwd, "keys.json"),
    JSON.stringify({ identities: [{ name: "backups", credentials, actions: ["Admin"] }] }),
  );
  const storage = [
    `-dir=${cwd}`,
    `-ip=${GATEWAY}`,
    "-master.volumeSizeLimitMB=64",
    "-volume.max=40",
    "-volume.minFreeSpace=0",
  ];
  const s3 = ["-s3", "-s3.port=8333", "-s3.config=keys.json", "-s3.key.file=s3.key", "-s3.cert.file=s3.crt"];
  lab.spawn(["weed", "server", ...storage, ...s3], { cwd, log: join(cwd, "log") });

  const endpoint = `https://${GATEWAY}:8333`;
  const login = ["--aws-sigv4", "aws:amz:us-east-1:s3", "--user", `${KEYS.accessKeyId}:${KEYS.secretAccessKey}`];
  /** A signed request for a path in the bucket. */
  const ask = (path, ...more) => lab.run(["curl", "-fsS", ...login, ...more, `${endpoint}/${bucket}${path}`]);
  await eventually(120, () => ask("", "-X", "PUT"));
  return {
    settings: { endpoint, bucket, ...KEYS },
    ask,
    keys: async () => [...(await ask("")).matchAll(/<Key>(.*?)<\/Key>/g)].map(([, key]) => key).sort(),
  };
}
