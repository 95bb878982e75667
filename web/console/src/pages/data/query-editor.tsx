import type { ComponentChildren } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { useAction } from '../../lib/action';
import { counted, timeOfDay } from '../../lib/format';
import { noteWrite, writes } from '../../lib/load';
import { amend, type Params } from '../../lib/route';
import { useSignal } from '../../lib/signal';
import { confirmed } from '../../ui/dialog';
import { Icon } from '../../ui/icon';
import { Card, Empty, Failure } from '../../ui/layout';
import { partitionFrom } from '../../values/keys';
import { gqlExplanation, partiqlExplanation } from './explanation';
import { Grid } from './grid';
import { type Batch, isRead, runGql, runPartiql } from './statements';

/** The line that an error names, with a mark under its column. */
function ErrorPlace({ text, error }: { text: string; error?: string }) {
  const [, line, column] = /at line (\d+), column (\d+)/.exec(error ?? '')?.map(Number) ?? [];
  const source = line ? text.split('\n')[line - 1] : undefined;
  if (source === undefined) return null;
  // Columns count bytes.
  const before = new TextDecoder().decode(new TextEncoder().encode(source).slice(0, column - 1));
  const [, token = ' ', rest = ''] = /^(\S+)?(.*)$/.exec(source.slice(before.length)) ?? [];
  return (
    <pre class="error-place">
      {before}
      <mark>{token}</mark>
      {rest}
    </pre>
  );
}

function Results({ batches, at, onMore }: { batches: Batch[]; at: string; onMore(): void }) {
  const rows = batches.flatMap((batch) => batch.rows());
  const last = batches[batches.length - 1];
  const more = last.more && (
    <button type="button" class="small" onClick={onMore}>
      Read more
    </button>
  );
  const cost = batches.length > 1 && last.cost ? `Last batch: ${last.cost}` : last.cost;
  return (
    <Card
      title={counted(rows.length, 'result') + (more ? ' so far' : '')}
      about={[`As of ${at}`, cost].filter(Boolean).join('. ')}
      tools={more}
    >
      <Grid
        rows={rows}
        empty={more && <Empty title="No match yet" about="There is more to read." />}
      />
    </Card>
  );
}

function example({ kind = '', table }: Params): string {
  if (table) return `SELECT * FROM "${table}"`;
  return `SELECT * FROM \`${kind.replaceAll('`', '``')}\` LIMIT 50`;
}

/** GQL if `place` is a kind, PartiQL if it is a table. */
export function QueryEditor({ place, params }: { place: Params; params: Params }) {
  const partiql = place.table !== undefined;
  const [text, setText] = useState(params.q ?? example(place));
  const [sent, setSent] = useState('');
  const [batches, setBatches] = useState<Batch[]>([]);
  const [ranAt, setRanAt] = useState('');
  const [explanation, setExplanation] = useState<ComponentChildren>();
  const action = useAction();

  const send = (statement: string, work: () => Promise<unknown>) =>
    action.run(() => {
      setSent(statement);
      setBatches([]);
      setExplanation(undefined);
      amend({ q: statement });
      return work();
    });
  const isWrite = (statement: string) => partiql && !isRead(statement);
  const execute = async (statement: string) => {
    const batch = await (partiql ? runPartiql(statement) : runGql(partitionFrom(place), statement));
    setRanAt(timeOfDay());
    return batch;
  };
  const run = async (statement: string) => {
    if (!isWrite(statement))
      return send(statement, async () => setBatches([await execute(statement)]));
    if (!(await confirmed('Run this write?', statement, 'Run'))) return;
    await send(statement, async () => {
      const batch = await execute(statement);
      if (batch.rows().length > 0) setBatches([batch]);
      noteWrite();
      return `Done, for ${batch.cost}.`;
    });
  };
  const written = useSignal(writes);
  // Results are read again after one of them is saved or deleted.
  useEffect(() => {
    if (batches.length === 0 || isWrite(sent)) return;
    const readAgain = async () => {
      const fresh = [await execute(sent)];
      while (fresh.length < batches.length) {
        const batch = await fresh.at(-1)?.more?.();
        if (!batch) break;
        fresh.push(batch);
      }
      setBatches(fresh);
    };
    readAgain().catch(() => setBatches([]));
  }, [written]);
  const explain = () =>
    send(text, async () =>
      setExplanation(await (partiql ? partiqlExplanation : gqlExplanation)(text)),
    );
  const readMore = () =>
    action.run(async () => {
      const batch = await batches.at(-1)?.more?.();
      if (batch) setBatches([...batches, batch]);
    });
  // A shared address runs its query, but never a write.
  useEffect(() => {
    if (!params.q || params.q === sent) return;
    setText(params.q);
    if (!isWrite(params.q)) run(params.q);
  }, [params.q]);

  const language = partiql ? 'PartiQL' : 'GQL';
  return (
    <>
      <Card title={language} about={partiql ? undefined : `In the project ${place.project}`}>
        <div class="body stack">
          <textarea
            class="statement"
            aria-label={`${language} statement`}
            aria-invalid={!!action.error}
            spellcheck={false}
            value={text}
            onInput={(event) => setText(event.currentTarget.value)}
            onKeyDown={(event) =>
              event.key === 'Enter' && (event.ctrlKey || event.metaKey) && run(text)
            }
          />
          <Failure of={action} />
          <ErrorPlace text={sent} error={action.error} />
          <div class="row">
            <button type="button" class="primary" onClick={() => run(text)}>
              <Icon name="play" />
              Run
            </button>
            <button type="button" onClick={explain}>
              Explain
            </button>
            <span class="muted">
              <kbd>Ctrl</kbd> <kbd>Enter</kbd> runs it
            </span>
          </div>
        </div>
      </Card>
      {explanation}
      {batches.length > 0 && <Results batches={batches} at={ranAt} onMore={readMore} />}
    </>
  );
}
