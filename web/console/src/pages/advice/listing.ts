import type { Finding } from '../../api/control';
import type { Listing } from '../../lib/listing';
import { originText } from '../../ui/origins';

const SEVERITIES = ['note', 'warning', 'error'];

export function changesIndexFile({ fix: { add = [], remove = [] } }: Finding): boolean {
  return add.length + remove.length > 0;
}

export function entityTypesOf({ evidence }: Finding): string[] {
  return typeof evidence.entity_type === 'string' ? evidence.entity_type.split(', ') : [];
}

export const FINDINGS: Listing<Finding> = {
  textOf: (finding) =>
    [
      finding.rule,
      finding.subject,
      ...entityTypesOf(finding),
      finding.message,
      ...(finding.evidence.queries ?? []),
      ...(finding.origins ?? []).map(originText),
    ].join('\n'),
  facets: [
    {
      name: 'kind',
      label: 'Kind or table',
      any: 'Any kind or table',
      valuesOf: (finding) => [finding.subject],
    },
    {
      name: 'type',
      label: 'Entity type',
      any: 'Any type',
      valuesOf: entityTypesOf,
    },
    { name: 'rule', label: 'Rule', any: 'Any rule', valuesOf: (finding) => [finding.rule] },
    {
      name: 'severity',
      label: 'Severity',
      any: 'Any severity',
      valuesOf: (finding) => [finding.severity],
      choices: [
        ['error', 'Errors'],
        ['warning', 'Warnings'],
        ['note', 'Notes'],
      ],
    },
  ],
  orders: [
    { name: 'severity', label: 'Gravest', keyOf: ({ severity }) => SEVERITIES.indexOf(severity) },
    { name: 'kind', label: 'Kind or table', keyOf: (finding) => finding.subject },
    { name: 'rule', label: 'Rule', keyOf: (finding) => finding.rule },
  ],
};
