import { stringify } from "yaml";

/** YAML 1.1, which Kubernetes reads, with every string quoted so that `on` and `010` stay text. */
export function toYaml(...documents: object[]): string {
  return documents
    .map((document) =>
      stringify(document, {
        version: "1.1",
        lineWidth: 0,
        defaultStringType: "QUOTE_DOUBLE",
        defaultKeyType: "PLAIN",
        doubleQuotedAsJSON: true,
        aliasDuplicateObjects: false,
        sortMapEntries: true,
      }),
    )
    .join("---\n");
}

// smol-toml has a CommonJS build, but types only for its ES module, which TypeScript will not `import` from here.
export const toToml: (table: object) => string = require("smol-toml").stringify;
export const fromToml: (text: string) => object = require("smol-toml").parse;

/** A systemd unit. A list repeats its key. */
export function toUnit(sections: Record<string, Record<string, string | string[] | undefined>>): string {
  return Object.entries(sections)
    .map(([section, settings]) => {
      const lines = Object.entries(settings).flatMap(([key, values = []]) =>
        [values].flat().map((value) => `${key}=${value}\n`),
      );
      return `[${section}]\n${lines.join("")}`;
    })
    .join("\n");
}

/** One argument of a unit's command line, in which systemd expands nothing. */
export function unitArgument(text: string): string {
  return `"${text.replace(/[\\"]/g, "\\$&").replace(/[%$]/g, "$&$&")}"`;
}

/** A systemd EnvironmentFile. */
export function toEnvironmentFile(variables: Record<string, string>): string {
  return Object.entries(variables)
    .map(([name, value]) => `${name}="${value.replace(/[\\"$`]/g, "\\$&")}"\n`)
    .join("");
}
