import { type Finding, getFindings, getLoggedShapes } from '../../api/control';
import { words } from '../../lib/format';
import { useLoad } from '../../lib/load';
import { hrefWith, type Params } from '../../lib/route';
import { Connect } from '../../ui/connect';
import { Tabs } from '../../ui/inputs';
import { Await, Empty, Page, useFirst } from '../../ui/layout';
import { FindingCard } from './finding';
import { IndexFileChange } from './suggestion';

const SEVERITIES = ['error', 'warning', 'note'];

function Findings({ findings }: { findings: Finding[] }) {
  const [shown, more] = useFirst(findings, 30);
  return (
    <div class="stack">
      {findings.length === 0 && (
        <Empty icon="check" title="No findings" about="Nothing that was logged calls for one." />
      )}
      {shown.map((finding, position) => (
        <FindingCard key={`${finding.id} ${position}`} finding={finding} />
      ))}
      {more}
    </div>
  );
}

function SeverityTabs({ findings, chosen }: { findings: Finding[]; chosen?: string }) {
  const tab = (label: string, severity?: string): [string, string, boolean] => {
    const { length } = findings.filter((finding) => !severity || finding.severity === severity);
    return [`${label} ${length}`, hrefWith({ severity }), severity === chosen];
  };
  const tabs = [tab('All'), ...SEVERITIES.map((severity) => tab(`${words(severity)}s`, severity))];
  return <Tabs label="Severity" tabs={tabs} />;
}

async function loadAdvice() {
  const findings = await getFindings();
  return { findings, idle: findings.length === 0 && (await getLoggedShapes()).length === 0 };
}

export function AdvicePage({ params }: { params: Params }) {
  const loaded = useLoad(loadAdvice, [], true);
  const all = loaded.data?.findings ?? [];
  const { severity } = params;
  return (
    <Page
      title="Advice"
      about="What production would refuse, answer wrongly or overcharge, judged by the logged calls."
      tools={all.length > 0 && <SeverityTabs findings={all} chosen={severity} />}
    >
      <Await of={loaded}>
        {({ findings, idle }) =>
          !idle ? (
            <div class="advice">
              <Findings
                findings={findings.filter((one) => !severity || one.severity === severity)}
              />
              <IndexFileChange params={params} findings={findings} onApplied={loaded.reload} />
            </div>
          ) : (
            <Connect
              icon="advice"
              title="Nothing to advise on yet"
              about="Advice rests on what your app asks and writes, so run it or its tests."
            />
          )
        }
      </Await>
    </Page>
  );
}
