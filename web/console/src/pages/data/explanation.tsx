import type { ComponentChildren } from 'preact';
import { explainGql, explainPartiql } from '../../api/control';
import { serversOf } from '../../api/shapes';
import { ServerChip } from '../../ui/code';
import { Badge, Card, type Tone } from '../../ui/layout';

const VERDICTS = {
  served: ['good', 'Production would answer it'],
  disputed: ['warning', 'Production may refuse it'],
  unserved: ['error', 'Production would refuse it'],
} as const;

function Explanation(props: {
  tone: Tone;
  verdict: string;
  reasons: string[];
  children?: ComponentChildren;
}) {
  return (
    <Card title="Explanation" tools={<Badge tone={props.tone}>{props.verdict}</Badge>}>
      <div class="body stack">
        {props.reasons.map((reason) => (
          <p key={reason}>{reason}</p>
        ))}
        <p class="chips">{props.children}</p>
      </div>
    </Card>
  );
}

export async function gqlExplanation(text: string) {
  const plan = await explainGql(text);
  const [tone, words] = VERDICTS[plan.verdict];
  return (
    <Explanation tone={tone} verdict={words} reasons={plan.reasons}>
      {serversOf(plan).map((server) => (
        <ServerChip key={server.id} server={server} />
      ))}
    </Explanation>
  );
}

export async function partiqlExplanation(text: string) {
  const { access, reasons } = await explainPartiql(text);
  return (
    <Explanation tone={access === 'scan' ? 'warning' : 'good'} verdict={access} reasons={reasons} />
  );
}
