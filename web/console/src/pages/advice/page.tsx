import { type Finding, getFindings, getLoggedShapes, getSuggestion } from '../../api/control';
import { counted } from '../../lib/format';
import { isFiltered, selected } from '../../lib/listing';
import { useLoad } from '../../lib/load';
import type { Params } from '../../lib/route';
import { Connect } from '../../ui/connect';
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

export function AdvicePage({ params }: { params: Params }) {
  const loaded = useLoad(loadAdvice, [], 'live');
  return (
    <Page
      title="Advice"
      about="What production would refuse, answer wrongly or overcharge, judged by the logged calls."
    >
      <Await of={loaded}>
        {({ findings, idle }) =>
          idle ? (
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
    </Page>
  );
}
