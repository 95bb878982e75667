// Datastore's keys, as text and in addresses.

import { type Key, keyIn, type Partition, type PathElement, partitionOf } from '../api/datastore';
import { href, type Params } from '../lib/route';
import { INTEGER, JSON_STRING } from './formats';

export function elementText({ kind, id, name }: PathElement): string {
  return `${kind} ${name === undefined ? (id ?? '(new)') : JSON.stringify(name)}`;
}

export function keyText({ path = [] }: Key): string {
  return path.map(elementText).join(' / ');
}

export const KEY_FORMAT = {
  description: 'a key',
  example: `Shop "north" / Task 7 or KEY(Shop, 'north', Task, 7)`,
};

// A quoted text, or a word.
const KEY_TOKEN = /"(?:[^"\\]|\\.)*"|'(?:[^']|'')*'|`(?:[^`]|``)*`|[^\s,/]+/g;

function unquoted(token: string): string {
  const [quote] = token;
  if (token.length < 2 || !`"'\``.includes(quote) || !token.endsWith(quote)) return token;
  if (quote !== '"') return token.slice(1, -1).replaceAll(quote + quote, quote);
  return JSON_STRING.parse(token) ?? token.slice(1, -1);
}

function isId(text: string): boolean {
  return INTEGER.parse(text) !== undefined && BigInt(text) !== 0n;
}

/** Reads a key as it is shown, or as GQL spells it. With `kind`, a lone ID or name will do. */
export function parsePath(text: string, kind?: string): PathElement[] | undefined {
  const tokens = [...(text.replace(/^\s*KEY\((.*)\)\s*$/is, '$1').match(KEY_TOKEN) ?? [])];
  if (tokens.length === 1 && kind) tokens.unshift(JSON.stringify(kind));
  if (tokens.length === 0 || tokens.length % 2 === 1) return undefined;
  return tokens.flatMap((token, at) => {
    if (at % 2 === 0) return [];
    const identity = isId(token) ? { id: String(BigInt(token)) } : { name: unquoted(token) };
    return { kind: unquoted(tokens[at - 1]), ...identity };
  });
}

/** With `mayBeNew`, the last element may lack its ID. */
export function pathProblem(path: PathElement[], mayBeNew = false): string | undefined {
  if (path.some(({ kind }) => !kind)) return 'Give the key a kind.';
  if (path.some(({ id }) => id !== undefined && !isId(id))) {
    return 'An ID must be a whole number other than 0, such as 42. For other text, choose Name.';
  }
  const isLacking = ({ id, name }: PathElement, at: number) =>
    name === '' || (!id && !name && !(mayBeNew && at === path.length - 1));
  return path.some(isLacking) ? 'Give the key an ID or a name.' : undefined;
}

export function partitionFrom({ project = '', database = '', namespace = '' }: Params): Partition {
  return { project, database, namespace };
}

export function keyParams(key: Key): Params {
  return { ...partitionOf(key), kind: key.path?.at(-1)?.kind, key: JSON.stringify(key.path) };
}

export function keyFrom(params: Params): Key | undefined {
  return params.key ? keyIn(partitionFrom(params), JSON.parse(params.key)) : undefined;
}

export function entityHref(key: Key): string {
  return href('data', keyParams(key));
}
