// A value of either API, in the form in which it is shown and edited. Scalars stay text throughout,
// so that nothing is rounded.

import type { Key } from '../api/datastore';
import { demand, type Format, JSON_STRING } from './formats';
import { pathProblem } from './keys';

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
  /** A key that was typed here. What it does not say of its partition is as in its entity's key. */
  inherits?: boolean;
  unindexed?: boolean;
  /**
   * Where an array's index flag is stored. That is on each element alike, unless the app has
   * written elements that differ, or has put it on the array itself as for a vector.
   */
  flags?: 'mixed' | 'on-array';
  meaning?: number;
}

export interface ValueType {
  /** As the API spells it. */
  wire: string;
  label: string;
  form: 'string' | 'text' | 'boolean' | 'null' | 'key' | 'list' | 'map';
  format?: Format;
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

function formatOf({ type, escaped }: Draft): Format | undefined {
  return type.form === 'string' && escaped ? JSON_STRING : type.format;
}

/** Undefined if the text is not of its type's format. */
export function parsedText(draft: Draft): string | undefined {
  const format = formatOf(draft);
  return format ? format.parse(draft.text.trim()) : draft.text;
}

export function plainText(draft: Draft): string {
  return parsedText(draft) ?? draft.text;
}

/** What is wrong with the value itself, leaving its members aside. */
export function valueProblem(draft: Draft): string | undefined {
  if (draft.type.form === 'key') return pathProblem(draft.key?.path ?? []);
  const format = formatOf(draft);
  return format && parsedText(draft) === undefined ? demand(format) : undefined;
}

/** For each member of `parent`, what is wrong with its name. */
export function nameProblems({ type, children }: Draft): (string | undefined)[] {
  if (type.form !== 'map') return [];
  const seen = new Set<string>();
  return children.map(({ name }) => {
    if (name === '') return 'Give it a name.';
    if (seen.has(name)) return `The name "${name}" is used twice.`;
    seen.add(name);
    return undefined;
  });
}

export function hasProblems(draft: Draft): boolean {
  return (
    !!valueProblem(draft) || nameProblems(draft).some(Boolean) || draft.children.some(hasProblems)
  );
}

export function typeNamed(dialect: Dialect, wire?: string): ValueType {
  return dialect.types.find((type) => type.wire === wire) ?? dialect.types[0];
}

export function readMap<Wire>(dialect: Dialect<Wire>, map: Record<string, Wire> = {}): Draft[] {
  return Object.entries(map).map(([name, value]) => ({ ...dialect.read(value), name }));
}

/** The names must differ. */
export function writeMap<Wire>(dialect: Dialect<Wire>, drafts: Draft[]): Record<string, Wire> {
  return Object.fromEntries(drafts.map((draft) => [draft.name, dialect.write(draft)]));
}
