// A stand-in for two parts of AWS: EC2's instance metadata (version 2 only), and ECR's GetAuthorizationToken.
// It checks request signatures, and each token that it issues is good for one account and a short time.
import { createHash, createHmac, randomUUID } from "node:crypto";
import { text } from "node:stream/consumers";

const ROLES = "/latest/meta-data/iam/security-credentials/";

/**
 * `users` are static keys: `{ account, accessKeyId, secretAccessKey }`. `roleAccount` owns the instance role.
 * `onToken` hears of each token: `{ password, account, region, via, expiresAt }`.
 */
export function createAws({ users, roleAccount, tokenSeconds, onToken = () => {}, now = Date.now }) {
  const role = { account: roleAccount, accessKeyId: "ASIAROLE", secretAccessKey: randomUUID(), session: randomUUID() };
  const metadataToken = randomUUID();
  const tokens = new Map();

  function metadata({ method, url, headers }, reply) {
    if (method === "PUT" && url === "/latest/api/token") {
      return reply.writeHead(200, { "x-aws-ec2-metadata-token-ttl-seconds": "21600" }).end(metadataToken);
    }
    if (headers["x-aws-ec2-metadata-token"] !== metadataToken) return reply.writeHead(401).end();
    if (url === ROLES) return reply.end("node");
    if (url !== `${ROLES}node`) return reply.writeHead(404).end();
    const keys = { AccessKeyId: role.accessKeyId, SecretAccessKey: role.secretAccessKey, Token: role.session };
    reply.end(JSON.stringify({ Code: "Success", ...keys, Expiration: new Date(now() + 3_600_000) }));
  }

  async function api(request, reply) {
    const answer = (status, body) =>
      reply.writeHead(status, { "content-type": "application/x-amz-json-1.1" }).end(JSON.stringify(body));
    const signed = signer(request, await text(request), [...users, role]);
    if (!signed) return answer(400, { __type: "UnrecognizedClientException", message: "The signature is wrong." });
    if (!request.headers["x-amz-target"]?.endsWith(".GetAuthorizationToken")) {
      return answer(400, { __type: "UnknownOperationException" });
    }
    const token = {
      password: `ecr-token-${randomUUID()}`,
      account: signed.identity.account,
      region: signed.region,
      via: signed.identity === role ? "role" : "keys",
      expiresAt: now() + tokenSeconds * 1000,
    };
    tokens.set(token.password, token);
    onToken(token);
    const authorizationToken = btoa(`AWS:${token.password}`);
    answer(200, { authorizationData: [{ authorizationToken, expiresAt: token.expiresAt / 1000 }] });
  }

  return {
    handle: (request, reply) => (request.url.startsWith("/latest/") ? metadata : api)(request, reply),
    /** Whether the registry at an ECR host takes this `user:password` now. */
    accepts(host, login) {
      const token = tokens.get(login.match(/^AWS:(.*)$/)?.[1]);
      if (!token || now() >= token.expiresAt) return false;
      return host.startsWith(`${token.account}.`) && host.includes(`.${token.region}.`);
    },
  };
}

/** Who signed a request with Signature Version 4, and for which region. */
function signer({ method, url, headers }, body, identities) {
  const fields = /Credential=(\w+)\/([^,]+), ?SignedHeaders=([^,]+), ?Signature=(\w+)/.exec(headers.authorization);
  const [, accessKeyId, scope, names, signature] = fields ?? [];
  const identity = identities.find((candidate) => candidate.accessKeyId === accessKeyId);
  if (!identity || identity.session !== headers["x-amz-security-token"]) return undefined;

  const sha256 = (data) => createHash("sha256").update(data).digest("hex");
  const hmac = (key, data) => createHmac("sha256", key).update(data).digest();
  const lines = names.split(";").map((name) => `${name}:${headers[name]}\n`);
  const canonical = [method, url, "", lines.join(""), names, sha256(body)].join("\n");
  const key = scope.split("/").reduce(hmac, `AWS4${identity.secretAccessKey}`);
  const expected = hmac(key, ["AWS4-HMAC-SHA256", headers["x-amz-date"], scope, sha256(canonical)].join("\n"));
  return expected.toString("hex") === signature ? { identity, region: scope.split("/")[1] } : undefined;
}
