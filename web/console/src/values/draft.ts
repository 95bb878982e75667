// A value of either API, in the form in which it is shown and edited. Scalars stay text throughout,
// so that nothing is rounded.

import type { Key } from '../api/datastore';

export interface Draft {
  id: number;
  /** Within a map. */
  name: string;
  type: ValueType;
  text: string;
  /** The text is a JSON string. A text field would drop the carriage returns of a plain one. */
  escaped?: boolean;
  children: Draft[];
  /** Of a key value, or of an embedded entity. */
  key?: Key;
  unindexed?: boolean;
  meaning?: number;
}

export interface ValueType {
  /** As the API spells it. */
  wire: string;
  label: string;
  form: 'string' | 'text' | 'boolean' | 'null' | 'key' | 'list' | 'map';
  example?: string;
  /** The type that all members of a set have. */
  member?: ValueType;
}

/** How one API spells values. */
export interface Dialect<Wire = unknown> {
  types: ValueType[];
  /** What a named value is called. */
  noun: string;
  hasIndexFlags: boolean;
  read(value: Wire): Draft;
  write(draft: Draft): Wire;
}

let lastId = 0;

export function newDraft(type: ValueType, parts: Partial<Draft> = {}): Draft {
  const text = type.form === 'boolean' ? 'false' : '';
  return { name: '', text, children: [], ...parts, type, id: ++lastId };
}

export function scalarText(value: unknown): string {
  return Object.is(value, -0) ? '-0' : String(value);
}

export function scalarDraft(type: ValueType, value: unknown): Draft {
  const text = scalarText(value);
  const escaped = text.includes('\r');
  return newDraft(type, { text: escaped ? JSON.stringify(text) : text, escaped });
}

export function plainText({ type, text, escaped }: Draft): string {
  if (type.form !== 'string') return text.trim();
  if (!escaped) return text;
  const parsed: unknown = JSON.parse(text);
  if (typeof parsed !== 'string') throw new Error('An escaped string must be in double quotes.');
  return parsed;
}

export function typeNamed(dialect: Dialect, wire?: string): ValueType {
  return dialect.types.find((type) => type.wire === wire) ?? dialect.types[0];
}

export function readMap<Wire>(dialect: Dialect<Wire>, map: Record<string, Wire> = {}): Draft[] {
  return Object.entries(map).map(([name, value]) => ({ ...dialect.read(value), name }));
}

/** Throws for a repeated name, as one of its values would be lost. */
export function writeMap<Wire>(dialect: Dialect<Wire>, drafts: Draft[]): Record<string, Wire> {
  const map = new Map<string, Wire>();
  for (const draft of drafts) {
    if (map.has(draft.name)) throw new Error(`The name "${draft.name}" is used twice.`);
    map.set(draft.name, dialect.write(draft));
  }
  return Object.fromEntries(map);
}
