import { type Draft, plainText } from './draft';
import { entityHref, keyText } from './keys';

const CHARACTERS_SHOWN = 200;
const MEMBERS_SHOWN = 12;

/** On one line. Strings are in quotes, so that "1" and 1 can be told apart. */
export function previewText(draft: Draft): string {
  const { type, key, children } = draft;
  const members = (text: (child: Draft) => string) =>
    children.slice(0, MEMBERS_SHOWN).map(text).join(', ') +
    (children.length > MEMBERS_SHOWN ? ', …' : '');
  const shortened = (text: string) =>
    text.length > CHARACTERS_SHOWN ? `${text.slice(0, CHARACTERS_SHOWN)}…` : text;
  switch (type.form) {
    case 'null':
      return 'null';
    case 'key':
      return key ? keyText(key) : draft.text;
    case 'list':
      return shortened(`[${members(previewText)}]`);
    case 'map':
      return shortened(`{${members((child) => `${child.name}: ${previewText(child)}`)}}`);
    case 'string':
      return JSON.stringify(shortened(plainText(draft)));
    default:
      return shortened(
        type.wire === 'doubleValue' ? draft.text.replace(/^-?\d+$/, '$&.0') : draft.text,
      );
  }
}

export function Preview({ draft }: { draft: Draft }) {
  const { type, key, unindexed } = draft;
  const text = previewText(draft);
  const look = `value ${type.form} ${unindexed ? 'unindexed' : ''}`;
  const title = `${type.label}${unindexed ? ', unindexed' : ''}: ${text}`;
  return type.form === 'key' && key ? (
    <a class={look} title={title} href={entityHref(key)}>
      {text}
    </a>
  ) : (
    <span class={look} title={title}>
      {text}
    </span>
  );
}
