// A finding of any rule. Nothing here knows the rules, so a new one needs no change.

import type { ComponentChildren } from 'preact';
import type { Finding, Index } from '../../api/control';
import { counted, number, words } from '../../lib/format';
import { CopyButton, IndexName, QueryText } from '../../ui/code';
import { Badge } from '../../ui/layout';
import { indexesHref } from '../indexes/address';

const QUERIES_SHOWN = 3;
const FORM_NAMES = new Map([
  ['cloudformation', 'CloudFormation'],
  ['update_table', 'UpdateTable'],
]);

function isIndex(value: object): value is Index {
  return 'ancestor' in value && 'properties' in value && Array.isArray(value.properties);
}

function evidenceValue(value: unknown): ComponentChildren {
  if (typeof value === 'number') return number(value);
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  if (typeof value !== 'object' || value === null) return String(value);
  if (isIndex(value)) return <IndexName index={value} />;
  return Object.entries(value).map(([name, part]) => (
    <span key={name} class="chip neutral">
      {!Array.isArray(value) && <code>{name}</code>} {evidenceValue(part)}
    </span>
  ));
}

/** Advice has commands in backquotes. */
function withCode(text: string): ComponentChildren {
  return text.split(/`([^`]+)`/).map((part, at) => (at % 2 ? <code key={at}>{part}</code> : part));
}

/** What to know before running the commands that deploy a change. */
export function Caution({ text }: { text?: string }) {
  if (!text) return null;
  return (
    <p>
      <b>Caution:</b> {text}.
    </p>
  );
}

function Fix({ fix }: { fix: Finding['fix'] }) {
  const { advice, commands, caution, lost_queries = [], add = [], remove = [], ...others } = fix;
  const forms = Object.entries({
    ...others,
    queries_that_would_lose_their_index: lost_queries.join('\n'),
    deploy_commands: commands.join('\n'),
  })
    .map(([name, form]) => ({
      name: FORM_NAMES.get(name) ?? words(name),
      text: typeof form === 'string' ? form : JSON.stringify(form, null, 2),
    }))
    .filter(({ text }) => text !== '' && text !== '[]');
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
      {forms.map(({ name, text }) => (
        <div key={name} class="form">
          <details>
            <summary>{name}</summary>
            <pre>{text}</pre>
          </details>
          <CopyButton text={text} label={`Copy ${name.replace('Deploy ', '')}`} />
        </div>
      ))}
      <Caution text={caution} />
    </div>
  );
}

export function FindingCard({ finding }: { finding: Finding }) {
  const { rule, severity, subject, file, line } = finding;
  const { queries = [], ...evidence } = finding.evidence;
  const isAboutFile = file?.split('/').at(-1) === subject;
  const queryLine = (text: string, at: number) => (
    <p key={at}>
      <QueryText text={text} />
    </p>
  );
  return (
    <article class={`card finding ${severity}`} aria-label={`${rule} in ${subject}`}>
      <header class="row">
        <Badge tone={severity}>{severity}</Badge>
        <h2>{rule}</h2>
        <a href={indexesHref(finding.api, isAboutFile ? undefined : subject)}>{subject}</a>
        {file && <code class="muted">{line ? `${file}:${line}` : file}</code>}
      </header>
      <p class="message">{finding.message}.</p>
      {queries.length > 0 && (
        <div class="quoted">
          {queries.slice(0, QUERIES_SHOWN).map(queryLine)}
          {queries.length > QUERIES_SHOWN && (
            <details>
              <summary>
                {counted(queries.length - QUERIES_SHOWN, 'more query', 'more queries')}
              </summary>
              {queries.slice(QUERIES_SHOWN).map(queryLine)}
            </details>
          )}
        </div>
      )}
      <dl class="facts">
        {Object.entries(evidence).map(([name, value]) => (
          <div key={name}>
            <dt>{words(name)}</dt>
            <dd class="chips">{evidenceValue(value)}</dd>
          </div>
        ))}
      </dl>
      <Fix fix={finding.fix} />
    </article>
  );
}
