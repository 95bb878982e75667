import type { Finding } from '../../api/control';
import { indexText } from '../../api/shapes';
import { href } from '../../lib/route';
import { indexesHref } from '../indexes/address';
import { isIndex } from './facts';
import { entityTypesOf } from './listing';

/** Where to see what the finding is about. */
export function subjectLink(finding: Finding): [text: string, href: string] {
  const { api, rule, subject, file, line, evidence, fix } = finding;
  const at = (place: Record<string, string | undefined>) => indexesHref(api, subject, place);
  if (file?.split('/').at(-1) === subject) return ['Show the indexes', indexesHref(api)];
  if (api === 'dynamodb') {
    const index = typeof evidence.index === 'string' ? evidence.index : undefined;
    if (rule === 'hot-partition') return ['Show the hot key', at({ index, show: 'spread' })];
    const [type] = entityTypesOf(finding);
    if (type) return ['Show its access patterns', at({ index, type, show: 'patterns' })];
    if (index) return ['Show the index', at({ index })];
  }
  if (rule === 'exploding-index') return ['Show the entity', at({ heaviest: `${line}` })];
  if (rule === 'unused-index') return ['Show the indexes', at({ verdict: 'unreached' })];
  const index = [evidence.index, ...(fix.add ?? [])].find(isIndex);
  if (index) return ['Show the index', at({ server: indexText(index) })];
  const [query, ...others] = evidence.queries ?? [];
  return [
    'Show the queries',
    href('queries', { kind: subject, q: others.length > 0 ? '' : query }),
  ];
}
