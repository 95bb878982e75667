// The declared indexes and the missing ones, as one list.

import type { DeclaredIndex, Index } from '../../api/control';
import { indexText, type Shape } from '../../api/shapes';
import type { Listing } from '../../lib/listing';

export type IndexRow = Pick<DeclaredIndex, 'index' | 'shapes' | 'uses'> &
  Partial<DeclaredIndex> & { missing?: true };

export function indexRows(declared: DeclaredIndex[], shapes: Shape[]): IndexRow[] {
  const missing = new Map<string, IndexRow>();
  for (const shape of shapes) {
    for (const { id, state, index } of shape.servers) {
      if (state !== 'missing') continue;
      const row = missing.get(id) ?? { index: index as Index, shapes: 0, uses: 0, missing: true };
      missing.set(id, { ...row, shapes: row.shapes + 1, uses: row.uses + shape.count });
    }
  }
  return [...missing.values(), ...declared];
}

function verdictsOf(row: IndexRow): string[] {
  if (row.missing) return ['missing'];
  const verdicts = ['declared', row.shapes > 0 ? 'reached' : 'unreached'];
  return verdicts.concat(row.exploding ? 'exploding' : [], row.kept ? 'kept' : []);
}

export const INDEXES: Listing<IndexRow> = {
  textOf: (row) => indexText(row.index),
  facets: [
    { name: 'kind', label: 'Kind', any: 'Any kind', valuesOf: (row) => [row.index.kind] },
    {
      name: 'verdict',
      label: 'Verdict',
      any: 'Any verdict',
      valuesOf: verdictsOf,
      choices: [
        ['missing', 'Missing'],
        ['declared', 'Declared'],
        ['exploding', 'Explodes'],
        ['reached', 'Reached'],
        ['unreached', 'Not reached'],
        ['kept', 'Kept'],
      ],
    },
  ],
  orders: [
    { name: 'action', label: 'Needs action', keyOf: (row) => (row.missing ? 2 : +!!row.exploding) },
    { name: 'uses', label: 'Calls', keyOf: (row) => row.uses },
    { name: 'index', label: 'Index', keyOf: (row) => indexText(row.index) },
    // As text, so that the first line comes first.
    {
      name: 'line',
      label: 'Line',
      keyOf: (row) => row.line?.toString().padStart(9, '0') ?? 'none',
    },
    { name: 'shapes', label: 'Shapes', keyOf: (row) => row.shapes },
    { name: 'entries', label: 'Entries per write', keyOf: (row) => row.entries_per_write ?? 0 },
    { name: 'writes', label: 'Writes', keyOf: (row) => row.writes ?? 0 },
  ],
};
