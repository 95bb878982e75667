import { useEffect, useRef } from 'preact/hooks';
import { control, type Finding, getSuggestion, type Suggestion } from '../../api/control';
import { useAction, useLoad } from '../../lib/load';
import { amend, type Params } from '../../lib/route';
import { CodeBlock, CopyButton } from '../../ui/code';
import { confirmed } from '../../ui/dialog';
import { IconButton } from '../../ui/icon';
import { Checkbox } from '../../ui/inputs';
import { Await, Card, Empty, Outcome } from '../../ui/layout';
import { Diff } from './diff';
import { Caution } from './finding';

export function IndexFileChange(props: { params: Params; findings: Finding[]; onApplied(): void }) {
  const { params, findings, onApplied } = props;
  const { minimal, prune } = params;
  const loaded = useLoad(() => getSuggestion(minimal, prune), [minimal, prune]);
  // A diff must not change between being read and being applied, but the lack of one may.
  const isEmpty = loaded.data !== undefined && loaded.data.before === loaded.data.after;
  const found = JSON.stringify(findings.map(({ id }) => id));
  const checked = useRef(found);
  useEffect(() => {
    if (!isEmpty || checked.current === found) return;
    checked.current = found;
    loaded.reload();
  }, [isEmpty, found]);
  const action = useAction();
  const apply = async (suggestion: Suggestion) => {
    const warning = 'Production may run queries that were never logged here, and need them.';
    if ((minimal || prune) && !(await confirmed('Remove indexes too?', warning, 'Apply'))) return;
    try {
      await control('POST', 'suggestion', suggestion);
    } finally {
      loaded.reload();
    }
    onApplied();
    const caution = suggestion.caution && ` Caution: ${suggestion.caution}.`;
    return `Wrote ${suggestion.file}.${caution} To deploy it:\n${suggestion.commands.join('\n')}`;
  };
  const option = (name: string, label: string) => (
    <Checkbox
      label={label}
      checked={params[name] === 'true'}
      onChange={(on) => amend({ [name]: on ? 'true' : undefined })}
    />
  );
  return (
    <Card
      title="Change to the index file"
      about={loaded.data && `What dowser suggest makes of ${loaded.data.file}`}
      tools={<IconButton icon="refresh" label="Make the diff again" onClick={loaded.reload} />}
    >
      <div class="body stack">
        <div class="row">
          {option('minimal', 'Use the cheapest set')}
          {option('prune', 'Drop unused indexes')}
        </div>
        <Outcome of={action} />
        <Await of={loaded}>
          {(suggestion) => {
            const changes = suggestion.before !== suggestion.after;
            return (
              <>
                {changes ? (
                  <Diff before={suggestion.before} after={suggestion.after} />
                ) : (
                  <Empty
                    title="Nothing to change"
                    about="It serves every logged Datastore query."
                  />
                )}
                {changes && (
                  <details>
                    <summary>Why, and how to deploy it</summary>
                    <pre class="reasons">{suggestion.reasons.join('\n')}</pre>
                    <CodeBlock text={suggestion.commands.join('\n')} />
                    <Caution text={suggestion.caution} />
                  </details>
                )}
                <div class="row">
                  {changes && (
                    <button
                      type="button"
                      class="primary"
                      onClick={() => action.run(() => apply(suggestion))}
                    >
                      Apply
                    </button>
                  )}
                  {suggestion.terraform && (
                    <>
                      <CopyButton text={suggestion.after} label="Copy the file" />
                      <CopyButton text={suggestion.terraform} label="Copy Terraform" />
                    </>
                  )}
                </div>
              </>
            );
          }}
        </Await>
      </div>
    </Card>
  );
}
