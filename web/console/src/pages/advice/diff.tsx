import { diffArrays } from 'diff';
import { useMemo } from 'preact/hooks';
import { counted } from '../../lib/format';
import { useFirst } from '../../ui/layout';

// Indexes have many lines in common, so a diff by lines would splice one into another. A block
// starts at each index, comment or empty line.
const BLOCK_START =
  /(?<=\n)(?=[ \t]*(?:- (?:kind|ancestor|properties)\b|<\/?datastore-index(?:es| )|#|<!--|\r?\n))/;

function diffLines(before: string, after: string) {
  const parts = diffArrays(before.split(BLOCK_START), after.split(BLOCK_START));
  return parts.flatMap(({ added, removed, value }, at) => {
    const lines = value.join('').replace(/\n$/, '').split('\n');
    if (!added && !removed) {
      return (
        <span key={at} class="hunk">
          {counted(lines.length, 'unchanged line')}
        </span>
      );
    }
    const Line = added ? 'ins' : 'del';
    return lines.map((line, number) => (
      <Line key={`${at} ${number}`} class={added ? 'good' : 'error'}>{`${line}\n`}</Line>
    ));
  });
}

export function Diff({ before, after }: { before: string; after: string }) {
  const lines = useMemo(() => diffLines(before, after), [before, after]);
  const [shown, more] = useFirst(lines, 100);
  return (
    <pre class="diff">
      {shown}
      {more}
    </pre>
  );
}
