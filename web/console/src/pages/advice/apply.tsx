import { control, type Suggestion } from '../../api/control';
import { counted, listed } from '../../lib/format';
import { noteWrite } from '../../lib/load';
import { Signal } from '../../lib/signal';
import { confirmed } from '../../ui/dialog';
import { Diff } from './diff';

/** What this tab has written. Those changes are still to be deployed when their diffs have gone. */
export const applied = new Signal<Suggestion[]>([]);

export function changeText({ added, removed }: Suggestion): string {
  const parts = [
    added > 0 && `adds ${counted(added, 'index', 'indexes')}`,
    removed > 0 && `removes ${counted(removed, 'index', 'indexes')}`,
  ];
  return listed(parts.filter((part) => part !== false));
}

/** The page's diff follows the log, so one that removes is shown again, standing still. */
export async function apply(suggestion: Suggestion): Promise<string | undefined> {
  if (suggestion.removed > 0) {
    const warning = 'Production may run queries that are not known here, and need them.';
    const diff = <Diff before={suggestion.before} after={suggestion.after} />;
    if (!(await confirmed('Remove indexes too?', warning, 'Apply', diff))) return undefined;
  }
  try {
    await control('POST', 'suggestion', suggestion);
  } finally {
    noteWrite();
  }
  applied.value = [...applied.value, suggestion];
  return `Wrote ${suggestion.file}: this ${changeText(suggestion)}. The deploy plan brings it to production.`;
}
