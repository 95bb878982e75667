// Carries an edit over to a record that the app has changed meanwhile.

import type { Dialect, Draft } from './draft';

/** One named value that the app has set, changed or removed. */
export interface AppChange {
  name: string;
  before?: Draft;
  after?: Draft;
  /** The user has changed it too, and theirs stands. */
  contested: boolean;
}

const byName = (drafts: Draft[]) => new Map(drafts.map((draft) => [draft.name, draft]));

/** `edited` must hold the very drafts of `opened` that the user has not touched. */
export function merged(dialect: Dialect, opened: Draft[], edited: Draft[], stored: Draft[]) {
  const [before, mine, after] = [opened, edited, stored].map(byName);
  const wireText = (draft?: Draft) => draft && JSON.stringify(dialect.write(draft));
  const isTouched = (name: string) => mine.get(name) !== before.get(name);
  const changes: AppChange[] = [...new Set([...before.keys(), ...after.keys()])]
    .map((name) => ({
      name,
      before: before.get(name),
      after: after.get(name),
      contested: isTouched(name),
    }))
    .filter((change) => wireText(change.before) !== wireText(change.after));
  const values = [
    ...edited.flatMap((draft) => (isTouched(draft.name) ? draft : (after.get(draft.name) ?? []))),
    ...stored.filter(({ name }) => !before.has(name) && !mine.has(name)),
  ];
  return { values, changes };
}
