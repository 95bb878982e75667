import {
  type Finding,
  getFindings,
  getLoggedShapes,
  getSuggestion,
  scanSource,
} from '../../api/control';
import { counted, number, timeOfDay } from '../../lib/format';
import { isFiltered, selected } from '../../lib/listing';
import { useLoad } from '../../lib/load';
import type { Params } from '../../lib/route';
import { Connect } from '../../ui/connect';
import { IconButton } from '../../ui/icon';
import { Await, Card, Empty, Page } from '../../ui/layout';
import { ListTools, NoMatch, type Tile, Tiles } from '../../ui/listing';
import { FindingGroups } from './groups';
import { FINDINGS } from './listing';
import { DeployPlan, IndexFileChange } from './suggestion';

const TILES: Tile[] = [
  ['Findings', {}],
  ['Errors: production refuses', { severity: 'error' }, 'error'],
  ['Warnings: wrong or costly', { severity: 'warning' }, 'warning'],
  ['Notes: tests cannot prove', { severity: 'note' }, 'note'],
];

function FindingList({ findings, params }: { findings: Finding[]; params: Params }) {
  const matching = selected(findings, FINDINGS, params);
  if (findings.length === 0) {
    return (
      <Empty icon="check" title="No findings" about="Nothing that was logged calls for one." />
    );
  }
  return (
    <Card
      title={counted(matching.length, 'finding')}
      tools={
        <ListTools listing={FINDINGS} items={findings} params={params} search="Filter findings" />
      }
    >
      {matching.length === 0 && <NoMatch listing={FINDINGS} what="finding" />}
      <FindingGroups
        findings={matching}
        byKind={params.sort === 'kind'}
        sifted={isFiltered(FINDINGS, params)}
      />
    </Card>
  );
}

function Advice({ findings, params }: { findings: Finding[]; params: Params }) {
  const { minimal, prune } = params;
  const suggestion = useLoad(() => getSuggestion({ minimal, prune }), [minimal, prune], 'live');
  return (
    <>
      <Tiles listing={FINDINGS} items={findings} params={params} tiles={TILES} />
      <div class="advice">
        <aside class="stack">
          <IndexFileChange loaded={suggestion} params={params} findings={findings} />
          <DeployPlan pending={suggestion.data} />
        </aside>
        <FindingList findings={findings} params={params} />
      </div>
    </>
  );
}

async function loadAdvice() {
  const findings = await getFindings();
  return { findings, idle: findings.length === 0 && (await getLoggedShapes()).length === 0 };
}

function LiveAdvice({ params, hasSource }: { params: Params; hasSource: boolean }) {
  const loaded = useLoad(loadAdvice, [], 'live');
  return (
    <Await of={loaded}>
      {({ findings, idle }) =>
        idle && !hasSource ? (
          <Connect
            icon="advice"
            title="Nothing to advise on yet"
            about="Advice rests on what your app asks and writes, so run it or its tests."
          />
        ) : (
          <Advice findings={findings} params={params} />
        )
      }
    </Await>
  );
}

// A scan reads every file of the app, so it is not live.
export function AdvicePage({ params }: { params: Params }) {
  const scan = useLoad(async () => ({ ...(await scanSource()), at: timeOfDay() }), [], 'never');
  const { scanned, queries = 0, unresolved = 0, at } = scan.data ?? {};
  const tools = (scanned || scan.error) && (
    <>
      {scanned && (
        <span class="muted">
          {counted(queries, 'query', 'queries')} in the source at {at}
          {unresolved > 0 && `, and ${number(unresolved)} unresolved`}
        </span>
      )}
      <IconButton icon="refresh" label="Scan the source again" onClick={scan.reload} />
    </>
  );
  return (
    <Page
      title="Advice"
      about="What production would refuse, answer wrongly or overcharge."
      tools={tools}
    >
      <Await of={scan} doing="Scanning the source">
        {() => <LiveAdvice params={params} hasSource={queries > 0} />}
      </Await>
    </Page>
  );
}
