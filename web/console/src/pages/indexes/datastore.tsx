import type { DeclaredIndex, IndexFile, KindEntry } from '../../api/control';
import { indexServer, type Shape } from '../../api/shapes';
import { counted, distinct, greatest, number } from '../../lib/format';
import type { Params } from '../../lib/route';
import { IndexName } from '../../ui/code';
import { Connect } from '../../ui/connect';
import { Select } from '../../ui/inputs';
import { Badge, Card, Empty, Meter, Outcome, useFirst } from '../../ui/layout';
import { DataTable, headers } from '../../ui/table';
import { indexesHref } from './address';
import { EntityEntries } from './entries';
import { ServingMap } from './serving-map';

const FIGURES = ['Line', 'Shapes', 'Calls served', 'Entries per write', 'Writes of its kind'];

function DeclaredTable({ indexes }: { indexes: DeclaredIndex[] }) {
  const [shown, more] = useFirst(indexes, 12);
  const mostUses = greatest(indexes, (declared) => declared.uses);
  const mostEntries = greatest(indexes, (declared) => declared.entries_per_write);
  if (indexes.length === 0) {
    return <Empty title="No composite index is declared" about="Built-in indexes need no entry." />;
  }
  return (
    <DataTable head={[headers(['Index']), headers(FIGURES, 'figure')]} more={more}>
      {shown.map((declared, position) => (
        <tr key={position}>
          <td>
            <a class="chips" href={indexesHref('datastore', declared.index.kind)}>
              <IndexName index={declared.index} />
              {declared.exploding && <Badge tone="warning">explodes</Badge>}
              {declared.shapes === 0 && <Badge>unused</Badge>}
              {declared.kept && <Badge tone="note">kept</Badge>}
            </a>
          </td>
          <td class="figure muted">{declared.line}</td>
          <td class="figure">{number(declared.shapes)}</td>
          <td class="figure">
            {number(declared.uses)}
            <Meter share={declared.uses / mostUses} />
          </td>
          <td class="figure">
            {number(declared.entries_per_write)}
            <Meter
              share={declared.entries_per_write / mostEntries}
              tone={declared.exploding ? 'warning' : 'neutral'}
            />
          </td>
          <td class="figure">{number(declared.writes)}</td>
        </tr>
      ))}
    </DataTable>
  );
}

export function DatastoreIndexes(props: {
  file: IndexFile;
  shapes: Shape[];
  kinds: KindEntry[];
  params: Params;
}) {
  const { file, shapes, kinds, params } = props;
  const indexes = file.indexes.map((declared) => declared.index);
  const names = distinct([
    ...indexes.map((index) => index.kind),
    ...shapes.map((shape) => shape.subject),
    ...kinds.map((entry) => entry.kind),
  ]).filter(Boolean);
  const kind = params.kind ?? names[0];
  const problem = <Outcome of={{ error: file.problem }} />;
  if (kind === undefined) {
    return (
      <>
        {problem}
        <Connect
          icon="indexes"
          title="No indexes yet"
          about={`Those in ${file.file}, and those that your app's queries need, appear here.`}
        />
      </>
    );
  }
  const chooser = (
    <Select
      captioned
      label="Kind"
      value={kind}
      choices={distinct([...names, kind]).sort()}
      onChange={(chosen) => location.assign(indexesHref('datastore', chosen))}
    />
  );
  const ofKind = indexes.filter((index) => index.kind === kind);
  return (
    <>
      {problem}
      <Card
        title="Declared indexes"
        about={`${counted(indexes.length, 'index', 'indexes')} in ${file.file}`}
      >
        <DeclaredTable indexes={file.indexes} />
      </Card>
      <Card
        title="Which index serves which query"
        about="A thicker line is more calls."
        tools={chooser}
      >
        <ServingMap
          shapes={shapes.filter((shape) => shape.subject === kind)}
          declared={ofKind.map((index) => indexServer(index, 'declared'))}
        />
      </Card>
      <EntityEntries
        home={kinds.find((entry) => entry.kind === kind)}
        indexes={ofKind}
        params={params}
      />
    </>
  );
}
