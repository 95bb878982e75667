// Dates as people type them. Nothing is guessed: 1/2/2030 could be either of two days.

const MONTHS =
  'january february march april may june july august september october november december';

const DAYS = [
  /^(?<year>\d{4})[-/.](?<month>\d\d?)[-/.](?<day>\d\d?)/,
  /^(?<day>\d\d?)\.(?<month>\d\d?)\.(?<year>\d{4})/,
  /^(?<day>\d\d?)(?:st|nd|rd|th)?[ -](?<month>[a-z]{3,})\.?,?[ -](?<year>\d{4})/,
  /^(?<month>[a-z]{3,})\.? (?<day>\d\d?)(?:st|nd|rd|th)?,? (?<year>\d{4})/,
];
const TIME =
  /^(?:(?:t|,? (?:at )?)(?<hour>\d\d?)(?::(?<minute>\d\d)(?::(?<second>\d\d)(?<fraction>\.\d{1,9})?)?)? ?(?<half>am|pm)?)? ?(?:z|utc|gmt)?(?<offset>[+-]\d\d:?\d\d)?$/;

function monthNumber(text: string): number {
  return Number(text) || 1 + MONTHS.split(' ').findIndex((name) => name.startsWith(text));
}

function hourNumber({ hour = '0', half }: Record<string, string | undefined>): number {
  if (!half) return Number(hour);
  if (Number(hour) < 1 || Number(hour) > 12) return Number.NaN;
  return (Number(hour) % 12) + (half === 'pm' ? 12 : 0);
}

/** In the form of RFC 3339, and in UTC unless the text gives an offset. */
export function parseTimestamp(typed: string): string | undefined {
  const text = typed.toLowerCase().replace(/\s+/g, ' ');
  if (text === 'now') return new Date().toISOString();
  if (text === 'today') return `${new Date().toISOString().slice(0, 10)}T00:00:00Z`;
  const date = DAYS.map((pattern) => pattern.exec(text)).find(Boolean);
  const time = date && TIME.exec(text.slice(date[0].length))?.groups;
  if (!date?.groups || !time) return undefined;

  const two = (part: number | string = 0) => String(part).padStart(2, '0');
  const { year, month, day } = date.groups;
  const local = `${year}-${two(monthNumber(month))}-${two(day)}T${two(hourNumber(time))}:${two(time.minute)}:${two(time.second)}`;
  // Date would take 30 February for a day in March.
  if (year === '0000' || new Date(`${local}Z`).toJSON()?.slice(0, 19) !== local) return undefined;
  const zone = time.offset ? `${time.offset.slice(0, 3)}:${time.offset.slice(-2)}` : 'Z';
  return local + (time.fraction ?? '') + zone;
}
