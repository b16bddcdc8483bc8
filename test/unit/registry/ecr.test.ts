import { expect, test } from "vitest";
import { ecr } from "../../../lib/registry/plugins/ecr/plugin";

test.each([
  ["dkr.ecr.eu-west-1.amazonaws.com", "aws:ecr:eu-west-1"],
  ["dkr.ecr-fips.us-east-1.amazonaws.com", "aws:ecr:us-east-1"],
  ["dkr-ecr.eu-west-1.on.aws", "aws:ecr:eu-west-1"],
  ["dkr.ecr.us-gov-west-1.amazonaws.com", "aws-us-gov:ecr:us-gov-west-1"],
  ["dkr-ecr-fips.us-gov-east-1.on.aws", "aws-us-gov:ecr:us-gov-east-1"],
  ["dkr.ecr.cn-north-1.amazonaws.com.cn", "aws-cn:ecr:cn-north-1"],
  ["dkr-ecr.cn-north-1.on.amazonwebservices.com.cn", "aws-cn:ecr:cn-north-1"],
  ["dkr.ecr.eusc-de-east-1.amazonaws.eu", "aws-eusc:ecr:eusc-de-east-1"],
  ["dkr.ecr.us-iso-east-1.c2s.ic.gov", "aws-iso:ecr:us-iso-east-1"],
  ["dkr.ecr.us-isob-east-1.sc2s.sgov.gov", "aws-iso-b:ecr:us-isob-east-1"],
  ["dkr.ecr.eu-isoe-west-1.cloud.adc-e.uk", "aws-iso-e:ecr:eu-isoe-west-1"],
  ["dkr.ecr.us-isof-south-1.csp.hci.ic.gov", "aws-iso-f:ecr:us-isof-south-1"],
])("the policy for ACCOUNT.%s allows only pulls, in %s", (form, place) => {
  expect(JSON.parse(ecr.pullPolicy(`123456789012.${form}`))).toEqual({
    Version: "2012-10-17",
    Statement: [
      { Effect: "Allow", Action: ["ecr:GetAuthorizationToken"], Resource: "*" },
      {
        Effect: "Allow",
        Action: ["ecr:BatchGetImage", "ecr:GetDownloadUrlForLayer"],
        Resource: `arn:${place}:123456789012:repository/*`,
      },
    ],
  });
});

test.each(["public.ecr.aws", "ecr-public.aws.com"])("the policy for %s allows only a token", (host) => {
  expect(JSON.parse(ecr.pullPolicy(host)).Statement).toEqual([
    { Effect: "Allow", Action: ["ecr-public:GetAuthorizationToken", "sts:GetServiceBearerToken"], Resource: "*" },
  ]);
});

test.each([
  "registry.example.com",
  "12345678901.dkr.ecr.eu-west-1.amazonaws.com",
  "123456789012.dkr.ecr.eu-west-1.amazonaws.com:443",
  "123456789012.dkr.ecr.eu-west-1.amazonaws.com.example.org",
  "x.123456789012.dkr.ecr.eu-west-1.amazonaws.com",
  "123456789012.dkr.ecr.eu-west-1.constructor",
])("%s is not ECR", (host) => {
  expect(ecr.serves(host)).toBe(false);
});

test("a FIPS registry gets its tokens from the FIPS endpoint, unless the user says otherwise", () => {
  const host = "123456789012.dkr.ecr-fips.us-east-1.amazonaws.com";
  expect(ecr.env(host, {})).toEqual({ AWS_USE_FIPS_ENDPOINT: "true" });
  expect(ecr.env(host.replace("-fips", ""), {})).toEqual({});
  for (const env of [{ AWS_USE_FIPS_ENDPOINT: "false" }, { AWS_ENDPOINT_URL_ECR: "https://vpce.example" }]) {
    expect(ecr.env(host, { env })).toEqual(env);
  }
});

test("keys read from files reach the provider clean", () => {
  expect(
    ecr.env("public.ecr.aws", { accessKeyId: "\uFEFFASIA1\r\n", secretAccessKey: " s/+ ", sessionToken: "t=\n" }),
  ).toEqual({ AWS_ACCESS_KEY_ID: "ASIA1", AWS_SECRET_ACCESS_KEY: "s/+", AWS_SESSION_TOKEN: "t=" });
});
