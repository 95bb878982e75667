import { href } from '../../lib/route';

/** The Indexes page for a kind or a table. */
export function indexesHref(api: string, subject?: string): string {
  return href('indexes', { api, [api === 'dynamodb' ? 'table' : 'kind']: subject });
}
