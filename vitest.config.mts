import { defineConfig } from "vitest/config";

const minutes = 60_000;

export default defineConfig({
  test: {
    projects: [
      {
        test: { name: "unit", include: ["test/unit/**/*.test.ts"], testTimeout: 2 * minutes, hookTimeout: 2 * minutes },
      },
      {
        test: {
          name: "lab",
          include: ["test/{contract,e2e}/**/*.test.ts"],
          fileParallelism: false,
          testTimeout: 20 * minutes,
          hookTimeout: 60 * minutes,
        },
      },
    ],
  },
});
