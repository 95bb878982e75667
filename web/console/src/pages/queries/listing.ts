import type { Shape } from '../../api/shapes';
import type { Listing } from '../../lib/listing';
import { originText } from '../../ui/origins';

export function isWasteful({ read, returned }: Shape): boolean {
  return returned !== undefined && read >= 10 && read > 4 * returned;
}

function verdictsOf(shape: Shape): string[] {
  const verdicts = {
    lacking: shape.verdict !== 'served',
    disputed: shape.verdict === 'disputed',
    wasteful: isWasteful(shape),
    scan: shape.servers.some(({ state }) => state === 'scan'),
    served: shape.verdict === 'served',
  };
  return Object.entries(verdicts).flatMap(([name, holds]) => (holds ? name : []));
}

const CONCERNS = ['scan', 'wasteful', 'lacking'];

export const SHAPES: Listing<Shape> = {
  textOf: ({ text, types, servers, origins }) =>
    [text, ...types, ...servers.map(({ label }) => label), ...origins.map(originText)].join('\n'),
  facets: [
    {
      name: 'kind',
      label: 'Kind or table',
      any: 'Any kind or table',
      valuesOf: (shape) => [shape.subject],
    },
    { name: 'type', label: 'Entity type', any: 'Any type', valuesOf: (shape) => shape.types },
    {
      name: 'verdict',
      label: 'Verdict',
      any: 'Any verdict',
      valuesOf: verdictsOf,
      choices: [
        ['lacking', 'Lacks an index'],
        ['disputed', 'Disputed'],
        ['wasteful', 'Discards most'],
        ['scan', 'Scans'],
        ['served', 'Served'],
      ],
    },
    {
      name: 'api',
      label: 'API',
      any: 'Both APIs',
      valuesOf: (shape) => [shape.api],
      choices: [
        ['datastore', 'Datastore'],
        ['dynamodb', 'DynamoDB'],
      ],
    },
  ],
  orders: [
    {
      name: 'action',
      label: 'Needs action',
      keyOf: (shape) => Math.max(...verdictsOf(shape).map((name) => CONCERNS.indexOf(name))),
    },
    { name: 'count', label: 'Calls', keyOf: (shape) => shape.count },
    { name: 'query', label: 'Query', keyOf: (shape) => `${shape.subject} ${shape.text}` },
    {
      name: 'read',
      label: 'Returned of read',
      keyOf: ({ read, returned = read }) => read - returned,
    },
    { name: 'cost', label: 'Cost', keyOf: (shape) => shape.cost ?? 0 },
    { name: 'seen', label: 'Last seen', keyOf: (shape) => shape.lastSeen },
  ],
};
