import type { Origin } from '../api/control';
import { number } from '../lib/format';

export function originText({ test, file, line }: Origin): string {
  const place = file && line ? `${file}:${line}` : file;
  return [place, test].filter(Boolean).join(' in ');
}

/** Where the app makes a query, and in which test. */
export function Origins({ origins = [], most }: { origins?: Origin[]; most: number }) {
  if (origins.length === 0) return null;
  const rest = origins.slice(most).map(originText);
  return (
    <span class="origins">
      {origins.slice(0, most).map((origin, at) => (
        <code key={at}>{originText(origin)}</code>
      ))}
      {rest.length > 0 && <span title={rest.join('\n')}>and {number(rest.length)} more</span>}
    </span>
  );
}
