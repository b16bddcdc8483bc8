import type { Target } from "./target";

const AT_ONCE = 20;
/** By default sshd starts to drop connections when ten are logging in. */
const AT_ONCE_VIA_BASTION = 8;

/** Like Promise.all over `map`, with a bound on the connections that are open at once. */
export async function onEach<T extends Target, R>(targets: T[], work: (target: T) => Promise<R>): Promise<R[]> {
  const results: R[] = [];
  const queue = targets.entries();
  const workThroughQueue = async (): Promise<void> => {
    for (const [index, target] of queue) results[index] = await work(target);
  };
  const atOnce = targets.some((target) => target.ssh?.proxy) ? AT_ONCE_VIA_BASTION : AT_ONCE;
  await Promise.all(Array.from({ length: atOnce }, workThroughQueue));
  return results;
}
