import type { CredentialPlugin } from "./credential-plugin";
import { ecr } from "./ecr/plugin";

/** Every credential plugin, by the name of its argument on `PrivateRegistry` and of its flag on `artifacts`. */
export const CREDENTIAL_PLUGINS: Record<string, CredentialPlugin> = { ecr };
