const NUMBER = new Intl.NumberFormat('en', { maximumFractionDigits: 1 });
const FRACTION = new Intl.NumberFormat('en', { maximumSignificantDigits: 2 });
const RELATIVE = new Intl.RelativeTimeFormat('en', { style: 'narrow' });
const TIME_UNITS = [
  ['day', 86400],
  ['hour', 3600],
  ['minute', 60],
  ['second', 1],
] as const;

export function number(value: number): string {
  return (Math.abs(value) < 1 ? FRACTION : NUMBER).format(value);
}

export function counted(count: number, one: string, many = `${one}s`): string {
  const text = number(count);
  return `${text} ${text === '1' ? one : many}`;
}

export function bytes(count: number): string {
  if (count < 1024) return `${count} B`;
  return count < 1024 ** 2 ? `${number(count / 1024)} KiB` : `${number(count / 1024 ** 2)} MiB`;
}

function largestUnit(seconds: number) {
  return TIME_UNITS.find(([, size]) => seconds >= size) ?? TIME_UNITS[3];
}

export function ago(unixSeconds: number): string {
  const seconds = Date.now() / 1000 - unixSeconds;
  if (seconds < 5) return 'now';
  const [unit, size] = largestUnit(seconds);
  return RELATIVE.format(-Math.floor(seconds / size), unit);
}

/** In its two largest units, as "1 day 1 hour". */
export function duration(seconds: number): string {
  const [unit, size] = largestUnit(seconds);
  if (size === 1) return counted(seconds, unit);
  const rest = seconds % size;
  const [restUnit, restSize] = largestUnit(rest);
  const whole = counted(Math.floor(seconds / size), unit);
  return rest < 1 ? whole : `${whole} ${counted(Math.floor(rest / restSize), restUnit)}`;
}

export function utcTime(rfc3339: string): string {
  return `${rfc3339.slice(0, 19).replace('T', ' ')} UTC`;
}

/** "entries_per_write" as "Entries per write". */
export function words(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll('_', ' ');
}

export function sum<T>(items: readonly T[], amount: (item: T) => number): number {
  return items.reduce((total, item) => total + amount(item), 0);
}

/** At least 1, so that it can divide. */
export function greatest<T>(items: readonly T[], amount: (item: T) => number): number {
  return items.reduce((most, item) => Math.max(most, amount(item)), 1);
}

export function distinct<T>(items: Iterable<T>): T[] {
  return [...new Set(items)];
}

/** "a, b and c". */
export function listed(parts: string[]): string {
  return new Intl.ListFormat('en-GB').format(parts);
}

export function timeOfDay(): string {
  return new Date().toLocaleTimeString('en-GB');
}
