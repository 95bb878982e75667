// Datastore's keys, as text and in addresses.

import { type Key, keyIn, type Partition, type PathElement, partitionOf } from '../api/datastore';
import { href, type Params } from '../lib/route';

export function elementText({ kind, id, name }: PathElement): string {
  return `${kind} ${name === undefined ? (id ?? '(new)') : JSON.stringify(name)}`;
}

export function keyText({ path = [] }: Key): string {
  return path.map(elementText).join(' / ');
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
