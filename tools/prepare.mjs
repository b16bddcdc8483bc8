// npm runs this on an install in the checkout, and on one in an example, which depends on the checkout's folder.
// For an example it does not install the checkout's own dependencies, which the build needs.
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";

// All output goes to stderr, because callers of `npm pack` read the tarball's name from stdout.
const npm = (args) => execSync(`npm ${args}`, { stdio: ["ignore", process.stderr, process.stderr] });

// Without --ignore-scripts, that install would run this file again.
if (!existsSync("node_modules")) npm("ci --include=dev --ignore-scripts --no-audit --no-fund");
npm("run -s build");
