import type { Finding, Index } from '../../api/control';
import { words } from '../../lib/format';
import { CopyButton, IndexName } from '../../ui/code';
import { Caution, Facts, withCode } from './facts';

/** `copied` finishes its button's "Copy", if its name does not. */
type Form = [name: string, text: string, copied?: string];

const FORM_NAMES = new Map([
  ['cloudformation', 'CloudFormation'],
  ['queries', 'The reads to send instead'],
]);

const nameOf = (member: string) => FORM_NAMES.get(member) ?? words(member);

// The API takes one change to a table's indexes at a time.
function updateTableForms(requests: object[]): Form[] {
  return requests.map((request, at) => [
    requests.length > 1 ? `UpdateTable ${at + 1} of ${requests.length}` : 'UpdateTable',
    JSON.stringify(request, null, 2),
  ]);
}

export function Fix({ fix }: { fix: Finding['fix'] }) {
  const { advice, snippet = '', commands, caution, ...parts } = fix;
  const { lost_queries: lost = [], add = [], remove = [], update_table = [], ...others } = parts;
  const entries = Object.entries(others);
  const forms: Form[] = [
    ['Index entry', add.length > 0 ? snippet : '', 'entry'],
    ...updateTableForms(update_table),
    ...entries.flatMap(([name, form]): Form[] =>
      typeof form === 'string' ? [[nameOf(name), form]] : [],
    ),
    ['Queries that would lose their index', lost.join('\n'), 'queries'],
    ['Deploy commands', commands.join('\n'), 'commands'],
  ];
  const changes = (indexes: Index[], sign: string, tone: string) =>
    indexes.map((index) => (
      <p key={JSON.stringify(index)} class={`change ${tone}`}>
        {sign} <IndexName index={index} />
      </p>
    ));
  return (
    <div class="fix">
      <p>
        <b>Fix:</b> {withCode(advice)}
      </p>
      {changes(add, '+', 'good')}
      {changes(remove, '−', 'error')}
      {add.length === 0 && snippet && <pre class="quoted">{snippet}</pre>}
      {entries.map(
        ([name, form]) =>
          typeof form === 'object' && (
            <details key={name} class="form">
              <summary>{nameOf(name)}</summary>
              {[form].flat().map((part, at) => (
                <Facts key={at} of={typeof part === 'object' ? (part ?? {}) : { [name]: part }} />
              ))}
            </details>
          ),
      )}
      {forms.map(
        ([name, text, copied = name]) =>
          text && (
            <div key={name} class="form">
              <details>
                <summary>{name}</summary>
                <pre>{text}</pre>
              </details>
              <CopyButton text={text} label={`Copy ${copied}`} />
            </div>
          ),
      )}
      <Caution text={caution} />
    </div>
  );
}
