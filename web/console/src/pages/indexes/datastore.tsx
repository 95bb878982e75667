import { useEffect } from 'preact/hooks';
import type { IndexFile, KindEntry } from '../../api/control';
import { indexServer, type Shape } from '../../api/shapes';
import { distinct } from '../../lib/format';
import { selected } from '../../lib/listing';
import { amend, type Params } from '../../lib/route';
import { Connect } from '../../ui/connect';
import { Select } from '../../ui/inputs';
import { Card, Failure } from '../../ui/layout';
import { type Tile, Tiles } from '../../ui/listing';
import { keyFrom } from '../../values/keys';
import { indexesHref } from './address';
import { Coverage } from './coverage';
import { EntityEntries } from './entries';
import { IndexList } from './index-list';
import { INDEXES, indexRows } from './listing';
import { ServingMap } from './serving-map';

const TILES: Tile[] = [
  ['Declared', { verdict: 'declared' }],
  ['Missing', { verdict: 'missing' }, 'error'],
  ['Explode', { verdict: 'exploding' }, 'warning'],
  ['Not reached by the log', { verdict: 'unreached' }],
];

export function DatastoreIndexes(props: {
  file: IndexFile;
  shapes: Shape[];
  kinds: KindEntry[];
  params: Params;
}) {
  const { file, shapes, kinds, params } = props;
  // Once a link has scrolled to its card, the filters must not scroll there again.
  useEffect(() => {
    if (params.show) amend({ show: undefined });
  }, [params.show]);
  const rows = indexRows(file.indexes, shapes);
  const names = distinct([
    ...[...selected(rows, INDEXES, params), ...rows].map((row) => row.index.kind),
    ...shapes.map((shape) => shape.subject),
    ...kinds.map((entry) => entry.kind),
  ]).filter(Boolean);
  const kind = params.kind ?? names[0];
  const problem = <Failure of={{ error: file.problem }} />;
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
      label="Of the kind"
      value={kind}
      choices={distinct([...names, kind]).sort()}
      onChange={(chosen) => location.assign(indexesHref('datastore', chosen, { show: 'map' }))}
    />
  );
  const ofKind = file.indexes.filter(({ index }) => index.kind === kind);
  // The address may still name an entity or a line of the kind that was chosen before.
  const entityParams = {
    ...params,
    key: keyFrom(params)?.path?.at(-1)?.kind === kind ? params.key : undefined,
    heaviest: ofKind.some(({ line }) => `${line}` === params.heaviest)
      ? params.heaviest
      : undefined,
  };
  return (
    <>
      {problem}
      <Tiles listing={INDEXES} items={rows} params={params} tiles={TILES} />
      <div class={rows.length > 0 ? 'with-aside' : undefined}>
        <IndexList rows={rows} file={file.file} params={params} />
        {rows.length > 0 && <Coverage rows={rows} shapes={shapes} chosen={params.kind} />}
      </div>
      <Card
        title="Which index serves which query"
        about="A thicker line is more calls."
        tools={chooser}
        sought={params.server ?? params.show === 'map'}
      >
        <ServingMap
          key={kind}
          shapes={shapes.filter((shape) => shape.subject === kind)}
          declared={ofKind.map(({ index }) => indexServer(index, 'declared'))}
          chosen={params.server}
        />
      </Card>
      <EntityEntries home={kinds.find((entry) => entry.kind === kind)} params={entityParams} />
    </>
  );
}
