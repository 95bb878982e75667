import { getCatalogue, getIndexFile } from '../../api/control';
import { getShapes } from '../../api/shapes';
import { useLoad } from '../../lib/load';
import type { Params } from '../../lib/route';
import { AccountChooser } from '../../ui/account';
import { Tabs } from '../../ui/inputs';
import { Await, Page } from '../../ui/layout';
import { indexesHref } from './address';
import { DatastoreIndexes } from './datastore';
import { TableIndexes } from './dynamodb';

export function IndexesPage({ params }: { params: Params }) {
  const loaded = useLoad(
    () => Promise.all([getIndexFile(), getShapes(), getCatalogue()]),
    [],
    'live',
  );
  const [file, logged = [], catalogue] = loaded.data ?? [];
  const isLogged = (api: string) => logged.some((shape) => shape.api === api);
  const hasKinds = !!file?.indexes.length || !!catalogue?.kinds.length || isLogged('datastore');
  const onlyTables = !hasKinds && (!!catalogue?.tables.length || isLogged('dynamodb'));
  const tables = params.api
    ? params.api === 'dynamodb'
    : !!params.table || (onlyTables && !params.kind);
  const tools = (
    <>
      {tables && <AccountChooser catalogue={catalogue} address={indexesHref('dynamodb')} />}
      <Tabs
        label="API"
        tabs={[
          ['Datastore', indexesHref('datastore'), !tables],
          ['DynamoDB', indexesHref('dynamodb'), tables],
        ]}
      />
    </>
  );
  return (
    <Page title="Indexes" about="What each index serves, and what it costs to keep." tools={tools}>
      <Await of={loaded}>
        {([file, shapes, catalogue]) => {
          const ofApi = shapes.filter((shape) => (shape.api === 'dynamodb') === tables);
          return tables ? (
            <TableIndexes shapes={ofApi} tables={catalogue.tables} params={params} />
          ) : (
            <DatastoreIndexes file={file} shapes={ofApi} kinds={catalogue.kinds} params={params} />
          );
        }}
      </Await>
    </Page>
  );
}
