// Whose data a reset or a restore replaces.

import type { Catalogue } from '../../api/control';
import { listed } from '../../lib/format';
import { ownerChoices } from '../../ui/account';
import { Select } from '../../ui/inputs';

export interface OwnerProps {
  catalogue?: Catalogue;
  /** An access key or a worker, or '' for everyone. */
  owner: string;
}

export function OwnerSelect(props: OwnerProps & { label: string; onChange(owner: string): void }) {
  const owners = ownerChoices(props.catalogue);
  if (owners.length === 0 && !props.owner) return null;
  // One that has gone stays chosen, or a click meant for it would strike everyone.
  const isGone = props.owner && !owners.some(([name]) => name === props.owner);
  return (
    <Select
      label={props.label}
      value={props.owner}
      choices={[['', 'Everyone'], ...owners, ...(isGone ? [props.owner] : [])]}
      onChange={props.onChange}
    />
  );
}

export function isWorker({ catalogue, owner }: OwnerProps): boolean {
  return !!catalogue?.workers.includes(owner);
}

/** The arguments that confine a reset or a restore. */
export function targetOf(props: OwnerProps) {
  const { owner } = props;
  return { access_key: owner || undefined, project: isWorker(props) ? owner : undefined };
}

/** What such a call replaces, to start a sentence. */
export function lossOf(props: OwnerProps): string {
  const { catalogue, owner } = props;
  if (isWorker(props)) return `The entities and tables of the worker ${owner}`;
  if (owner) return `The tables of the access key ${owner}`;
  const owners = [...(catalogue?.access_keys ?? []), ...(catalogue?.workers ?? [])];
  return `All data of both APIs${owners.length > 0 ? `, with that of ${listed(owners)},` : ''}`;
}
