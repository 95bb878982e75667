import type { Server, Shape } from '../../api/shapes';
import { href, type Params } from '../../lib/route';

/** The Indexes page for a kind or a table. `place` may name a part of it to scroll to. */
export function indexesHref(api: string, subject?: string, place: Params = {}): string {
  return href('indexes', { api, [api === 'dynamodb' ? 'table' : 'kind']: subject, ...place });
}

/** Leads to the server, among the queries that it serves. */
export function serverHref({ api, subject }: Shape, server: Server): string {
  return indexesHref(api, subject, { server: server.label });
}
