import { useState } from 'preact/hooks';
import { type Finding, getSuggestion } from '../../api/control';
import { indexText } from '../../api/shapes';
import { useAction } from '../../lib/action';
import { counted } from '../../lib/format';
import { CopyButton, QueryText } from '../../ui/code';
import { ActionButton } from '../../ui/inputs';
import { Badge, Failure } from '../../ui/layout';
import { Origins, originText } from '../../ui/origins';
import { apply } from './apply';
import { Facts, withCode } from './facts';
import { Fix } from './fix';
import { subjectLink } from './links';
import { changesIndexFile, entityTypesOf } from './listing';
import { SilenceDialog } from './silence';

const QUERIES_SHOWN = 3;
const ORIGINS_SHOWN = 5;

/** For a ticket or a chat. */
function findingText(finding: Finding): string {
  const { severity, message, rule, evidence, origins = [], fix } = finding;
  return [
    `${severity}: ${message} [${rule}]`,
    ...origins.map((origin) => `at: ${originText(origin)}`),
    ...(evidence.queries ?? []).map((query) => `query: ${query}`),
    `fix: ${fix.advice}`,
    ...(fix.add ?? []).map((index) => `add: ${indexText(index)}`),
    ...(fix.remove ?? []).map((index) => `remove: ${indexText(index)}`),
  ].join('\n');
}

function Queries({ queries }: { queries: string[] }) {
  const line = (text: string, at: number) => (
    <p key={at}>
      <QueryText text={text} />
    </p>
  );
  if (queries.length === 0) return null;
  return (
    <div class="quoted">
      {queries.slice(0, QUERIES_SHOWN).map(line)}
      {queries.length > QUERIES_SHOWN && (
        <details>
          <summary>{counted(queries.length - QUERIES_SHOWN, 'more query', 'more queries')}</summary>
          {queries.slice(QUERIES_SHOWN).map(line)}
        </details>
      )}
    </div>
  );
}

function Particulars({ finding }: { finding: Finding }) {
  const { file, line } = finding;
  const { queries = [], entity_type: _, ...evidence } = finding.evidence;
  const [silencing, setSilencing] = useState(false);
  const action = useAction();
  const [linkText, link] = subjectLink(finding);
  const applyAlone = async () => apply(await getSuggestion({ finding: finding.id }));
  return (
    <div class="particulars">
      <div class="row">
        {changesIndexFile(finding) && (
          <ActionButton class="small primary" action={action} work={applyAlone}>
            Apply this fix
          </ActionButton>
        )}
        <CopyButton text={findingText(finding)} label="Copy the finding" />
        <button type="button" class="small" onClick={() => setSilencing(true)}>
          Silence
        </button>
        <a href={link}>{linkText}</a>
        {file && <code class="muted place">{line ? `${file}:${line}` : file}</code>}
      </div>
      <Failure of={action} />
      <Queries queries={queries} />
      <Facts of={evidence} />
      <Fix fix={finding.fix} />
      {silencing && <SilenceDialog finding={finding} onClose={() => setSilencing(false)} />}
    </div>
  );
}

/** One line, which opens. The `heading` is what its group does not say already. */
export function FindingRow(props: { finding: Finding; heading: string; startsOpen: boolean }) {
  const { finding, heading } = props;
  const { rule, severity, subject, message, origins } = finding;
  const [toggled, setToggled] = useState<boolean>();
  const open = toggled ?? props.startsOpen;
  return (
    <article class={`finding ${severity}`} aria-label={`${rule} in ${subject}`}>
      <button type="button" class="opener" aria-expanded={open} onClick={() => setToggled(!open)}>
        <span class="chips">
          <b>{heading}</b>
          {entityTypesOf(finding).map((type) => (
            <Badge key={type}>{type}</Badge>
          ))}
          <Origins origins={origins} most={open ? ORIGINS_SHOWN : 1} />
        </span>
        <span class="message">{withCode(message)}.</span>
      </button>
      {open && <Particulars finding={finding} />}
    </article>
  );
}
