import { getSpread, type KeyCounts } from '../../api/control';
import { counted, greatest, number, sum } from '../../lib/format';
import { useLoad } from '../../lib/load';
import { go, type Params } from '../../lib/route';
import { Select } from '../../ui/inputs';
import { Await, Card, Empty, Meter } from '../../ui/layout';

const BARS = 10;

function Plot({ title, counts: { total, top } }: { title: string; counts: KeyCounts }) {
  const shown = top.slice(0, BARS);
  const rest = total - sum(shown, (bar) => bar.count);
  const most = greatest(shown, (bar) => bar.count);
  const row = (label: string, amount: number, isKey: boolean) => (
    <li key={`${isKey}${label}`}>
      {isKey ? <code title={label}>{label}</code> : <span class="muted">{label}</span>}
      {isKey ? <Meter share={amount / most} /> : <span />}
      <span>{number(amount)}</span>
      <span class="muted">{number((100 * amount) / total)}%</span>
    </li>
  );
  return (
    <figure class="plot" aria-label={title}>
      <figcaption>{title}</figcaption>
      {total === 0 && <Empty title="None yet" />}
      <ol>
        {shown.map(({ key, count }) => row(key.join(', '), count, true))}
        {rest > 0 && row('All other keys', rest, false)}
      </ol>
    </figure>
  );
}

export function KeySpread(props: { table: string; indexes: string[]; params: Params }) {
  const { table, indexes, params } = props;
  const index = indexes.find((name) => name === params.index) ?? '';
  const loaded = useLoad(() => getSpread(table, index), [table, index], 'live');
  const tools = (
    <Select
      captioned
      label="Keys of"
      value={index}
      choices={[['', 'The table'], ...indexes]}
      onChange={(chosen) => go({ table, index: chosen, server: undefined })}
    />
  );
  const { items, keys = 0 } = loaded.data ?? {};
  return (
    <Card
      title="Spread over partition keys"
      about={`${counted(items?.total ?? 0, 'item')} under ${counted(keys, 'key')}. One key takes at most 1,000 write units a second.`}
      tools={tools}
      sought={params.show === 'spread' && !!loaded.latest}
    >
      <Await of={loaded}>
        {(spread) => (
          <div class="plots">
            <Plot title="Items" counts={spread.items} />
            <Plot title="Writes in this run" counts={spread.writes} />
          </div>
        )}
      </Await>
    </Card>
  );
}
