import { useState } from 'preact/hooks';
import type { Finding } from '../../api/control';
import { counted, distinct } from '../../lib/format';
import { Badge, useFirst } from '../../ui/layout';
import { FindingRow } from './finding';

// Up to so many findings all start open; and so many notes are listed without being asked for.
const FEW_FINDINGS = 4;
const FEW_NOTES = 8;

function Group(props: { findings: Finding[]; byKind: boolean; startsOpen: boolean; few: boolean }) {
  const { findings, byKind } = props;
  const [toggled, setToggled] = useState<boolean>();
  const [shown, more] = useFirst(findings, 10);
  const open = toggled ?? props.startsOpen;
  const [{ rule, subject }] = findings;
  const headingOf = (finding: Finding) => (byKind ? finding.rule : finding.subject);
  const title = byKind ? subject : rule;
  return (
    <section class="group" aria-label={title}>
      <button type="button" class="opener" aria-expanded={open} onClick={() => setToggled(!open)}>
        <span class="line">
          <h3>{title}</h3>
          {distinct(findings.map(({ severity }) => severity)).map((severity) => (
            <Badge key={severity} tone={severity}>
              {counted(findings.filter((one) => one.severity === severity).length, severity)}
            </Badge>
          ))}
          {!open && <span class="muted gist">{distinct(findings.map(headingOf)).join(', ')}</span>}
        </span>
      </button>
      {open &&
        shown.map((finding) => (
          <FindingRow
            key={finding.id}
            finding={finding}
            heading={headingOf(finding)}
            startsOpen={props.few}
          />
        ))}
      {open && more}
    </section>
  );
}

/** The groups come in the order of their first findings. */
export function FindingGroups(props: { findings: Finding[]; byKind: boolean; sifted: boolean }) {
  const { findings, byKind, sifted } = props;
  const groups = new Map<string, Finding[]>();
  for (const finding of findings) {
    const name = byKind ? finding.subject : `${finding.api} ${finding.rule} ${finding.severity}`;
    groups.set(name, [...(groups.get(name) ?? []), finding]);
  }
  const isNote = ({ severity }: Finding) => severity === 'note';
  const listsNotes = sifted || findings.filter(isNote).length <= FEW_NOTES;
  return (
    <>
      {[...groups].map(([name, members]) => (
        <Group
          key={name}
          findings={members}
          byKind={byKind}
          startsOpen={listsNotes || !members.every(isNote)}
          few={findings.length <= FEW_FINDINGS}
        />
      ))}
    </>
  );
}
