import { useLayoutEffect } from 'preact/hooks';
import { type Catalogue, getCatalogue } from '../../api/control';
import { useLoad } from '../../lib/load';
import { amend, href, type Params } from '../../lib/route';
import { AccountChooser } from '../../ui/account';
import { Connect } from '../../ui/connect';
import { Tabs } from '../../ui/inputs';
import { Await, Page } from '../../ui/layout';
import { partitionFrom } from '../../values/keys';
import { NewButton } from './browser';
import { EntitySheet } from './entity-sheet';
import { KindBrowser } from './kind-browser';
import { NewTable } from './new-table';
import { QueryEditor } from './query-editor';
import { Sidebar } from './sidebar';
import { TableBrowser } from './table-browser';

/** What the address names, and for the rest the first thing that there is. */
function placeOf(params: Params, { kinds, tables }: Catalogue): Params {
  const first = kinds.find(
    (entry) =>
      !params.project ||
      (entry.project === params.project &&
        entry.database === (params.database ?? '') &&
        entry.namespace === (params.namespace ?? '')),
  );
  const { project = 'dowser', database, namespace } = params.project ? params : (first ?? {});
  const kind = params.table ? undefined : (params.kind ?? first?.kind);
  const table = kind ? undefined : (params.table ?? tables[0]?.table);
  return { project, database, namespace, kind, table };
}

function Workspace({ catalogue, params }: { catalogue: Catalogue; params: Params }) {
  const place = placeOf(params, catalogue);
  const partition = partitionFrom(place);
  const address = href('data', place);
  // Pins the place, since what comes first changes as the app writes. It does so at once, or it
  // could undo the user's next step.
  useLayoutEffect(() => {
    if (!params.kind && !params.table && (place.kind || place.table)) amend(place);
  }, [address, params]);
  const content = () => {
    if (params.view === 'editor')
      return <QueryEditor key={address} place={place} params={params} />;
    if (place.table) return <TableBrowser key={address} name={place.table} params={params} />;
    return (
      place.kind && (
        <KindBrowser key={address} partition={partition} kind={place.kind} params={params} />
      )
    );
  };
  return (
    <>
      {place.kind || place.table ? (
        <div class="workspace">
          <Sidebar catalogue={catalogue} place={place} view={params.view} />
          <div class="stack">{content()}</div>
        </div>
      ) : (
        <Connect
          icon="data"
          title="No data yet"
          about="Kinds and tables appear here as your app writes them."
        />
      )}
      {params.new === 'table' && <NewTable />}
      {(params.key || params.new === 'entity') && (
        <EntitySheet key={params.key} params={{ ...params, ...place }} />
      )}
    </>
  );
}

export function DataPage({ params }: { params: Params }) {
  const loaded = useLoad(getCatalogue, [], 'live');
  const place = loaded.data ? placeOf(params, loaded.data) : {};
  const editing = params.view === 'editor';
  const tools = loaded.data && (
    <>
      <AccountChooser catalogue={loaded.data} address={href('data')} />
      {loaded.data.kinds.length === 0 && !place.kind && <NewButton what="entity" />}
      <NewButton what="table" />
      {(place.kind || place.table) && (
        <Tabs
          label="View"
          tabs={[
            ['Browse', href('data', place), !editing],
            ['Query editor', href('data', { ...place, view: 'editor' }), editing],
          ]}
        />
      )}
    </>
  );
  return (
    <Page
      title="Data"
      about="Nothing that you do here reaches the log or the index file."
      tools={tools}
    >
      <Await of={loaded}>
        {(catalogue) => <Workspace catalogue={catalogue} params={params} />}
      </Await>
    </Page>
  );
}
