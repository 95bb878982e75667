import type { Finding, Suggestion } from '../../api/control';
import { useAction } from '../../lib/action';
import { counted, distinct } from '../../lib/format';
import type { Loaded } from '../../lib/load';
import { amend, href, type Params } from '../../lib/route';
import { useSignal } from '../../lib/signal';
import { CopyButton } from '../../ui/code';
import { ActionButton, Checkbox } from '../../ui/inputs';
import { Await, Card, Empty, Failure } from '../../ui/layout';
import { applied, apply, changeText } from './apply';
import { Diff } from './diff';
import { Caution } from './facts';
import { changesIndexFile } from './listing';

const changes = ({ before, after }: Suggestion) => before !== after;

/** What findings offer beyond the suggestion, which by itself only adds. */
function Unchanged({ findings }: { findings: Finding[] }) {
  const offers = findings.filter(changesIndexFile);
  if (offers.length === 0) {
    return <Empty title="Nothing to change" about="It serves every known Datastore query." />;
  }
  return (
    <Empty
      title={`${counted(offers.length, 'finding offers', 'findings offer')} a change`}
      about="Each is applied by itself, from its finding."
    >
      {distinct(offers.map(({ rule }) => rule)).map((rule) => (
        <a key={rule} href={href('advice', { rule })}>
          {rule}
        </a>
      ))}
    </Empty>
  );
}

export function IndexFileChange(props: {
  loaded: Loaded<Suggestion>;
  params: Params;
  findings: Finding[];
}) {
  const { loaded, params, findings } = props;
  const { data } = loaded;
  const action = useAction();
  const option = (name: string, label: string) => (
    <Checkbox
      label={label}
      checked={params[name] === 'true'}
      onChange={(on) => amend({ [name]: on ? 'true' : undefined })}
    />
  );
  const pending = data && changes(data) ? data : undefined;
  const button = pending && (
    <ActionButton class="primary" action={action} work={() => apply(pending)}>
      Apply
    </ActionButton>
  );
  return (
    <Card
      title={`Change to ${loaded.latest?.file ?? 'the index file'}`}
      about={pending && `This ${changeText(pending)}.`}
      tools={button}
    >
      <div class="body stack">
        <div class="row">
          {option('minimal', 'Use the cheapest set')}
          {option('prune', 'Drop unused indexes')}
        </div>
        <Failure of={action} />
        <Await of={loaded}>
          {(suggestion) => (
            <>
              {pending ? (
                <>
                  <Diff before={suggestion.before} after={suggestion.after} />
                  <details>
                    <summary>Why</summary>
                    <pre class="reasons">{suggestion.reasons.join('\n')}</pre>
                  </details>
                </>
              ) : (
                <Unchanged findings={findings} />
              )}
              {suggestion.terraform && (
                <div class="row">
                  <CopyButton text={suggestion.after} label="Copy the file" />
                  <CopyButton text={suggestion.terraform} label="Copy Terraform" />
                </div>
              )}
            </>
          )}
        </Await>
      </div>
    </Card>
  );
}

/** Of what has been applied here, and of the change that is `pending`. */
export function DeployPlan({ pending }: { pending?: Suggestion }) {
  const written = useSignal(applied);
  const plans = [
    ...written,
    ...(pending?.terraform || (pending && changes(pending)) ? [pending] : []),
  ];
  const all = distinct(plans.map(({ commands }) => commands.join('\n')));
  // A plan that cleans up begins with the one that only creates.
  const commands = all.filter((one) => !all.some((other) => other.startsWith(`${one} &&`)));
  if (commands.length === 0) return null;
  const plan = commands.join(' &&\n');
  const first = pending && changes(pending) ? 'Apply the change first. ' : '';
  return (
    <Card title="Deploy plan" tools={<CopyButton text={plan} label="Copy the plan" />}>
      <div class="body stack">
        <pre class="quoted">{plan}</pre>
        <p class="muted">
          {first}Release code that needs a new index only once production has built it.
        </p>
        <Caution text={plans.find(({ caution }) => caution)?.caution} />
      </div>
    </Card>
  );
}
