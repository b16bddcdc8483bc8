/** Whether a setting of this name tends to hold a credential. Its value is then never shown, secret or not. */
export function isSensitiveKey(key: string): boolean {
  return /password|secret$|token$|(private|access|age)Key$|^auth(orization)?$/i.test(key);
}
