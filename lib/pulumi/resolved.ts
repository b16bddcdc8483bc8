import type { OutputInstance } from "@pulumi/pulumi";

/** An argument type as plain data: each `Input<T>` in it, at any depth, becomes `T`. */
export type Resolved<T> = T extends Promise<unknown> | OutputInstance<unknown>
  ? never
  : T extends (infer Item)[]
    ? Resolved<Item>[]
    : T extends object
      ? { [Key in keyof T]: Resolved<T[Key]> }
      : T;
