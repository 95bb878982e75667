import type { Value } from '../api/datastore';
import type { AttributeValue, Item } from '../api/dynamodb';
import {
  type Dialect,
  type Draft,
  newDraft,
  plainText,
  readMap,
  scalarDraft,
  scalarText,
  typeNamed,
  type ValueType,
  writeMap,
} from './draft';
import { BASE64, DECIMAL_NUMBER, DOUBLE, GEO_POINT, INTEGER, TIMESTAMP } from './formats';

const VECTOR_MEANING = 31;

function readDatastoreContent(value: Value): Draft {
  const wire = Object.keys(value).find((name) => name.endsWith('Value')) ?? 'nullValue';
  const type = typeNamed(DATASTORE, wire);
  const { arrayValue, entityValue, keyValue, geoPointValue: point } = value;
  if (arrayValue) return newDraft(type, { children: arrayValue.values?.map(DATASTORE.read) ?? [] });
  if (entityValue) {
    const children = readMap(DATASTORE, entityValue.properties);
    return newDraft(type, { children, key: entityValue.key });
  }
  if (keyValue) return newDraft(type, { key: keyValue });
  if (point)
    return scalarDraft(
      type,
      [point.latitude ?? 0, point.longitude ?? 0].map(scalarText).join(', '),
    );
  return type.form === 'null' ? newDraft(type) : scalarDraft(type, value[wire]);
}

// Clients take an array to have one flag, and some cannot read one whose elements differ.
function readIndexFlag(value: Value): Partial<Draft> {
  const { arrayValue, excludeFromIndexes: unindexed, meaning } = value;
  if (!arrayValue) return { unindexed };
  if (unindexed || meaning === VECTOR_MEANING) return { unindexed, flags: 'on-array' };
  const flags = new Set(arrayValue.values?.map((element) => !!element.excludeFromIndexes));
  return flags.size > 1 ? { flags: 'mixed' } : { unindexed: flags.has(true) };
}

function writeDatastoreContent(draft: Draft): unknown {
  switch (draft.type.wire) {
    case 'arrayValue': {
      const flag = draft.flags ? {} : { unindexed: draft.unindexed };
      return { values: draft.children.map((child) => DATASTORE.write({ ...child, ...flag })) };
    }
    case 'entityValue':
      return { key: draft.key, properties: writeMap(DATASTORE, draft.children) };
    case 'keyValue':
      return draft.key ?? {};
    case 'geoPointValue': {
      const [latitude, longitude] = draft.text.split(',').map((part) => part.trim());
      return { latitude, longitude };
    }
    case 'booleanValue':
      return draft.text === 'true';
    case 'nullValue':
      return 'NULL_VALUE';
    default:
      return plainText(draft);
  }
}

export const DATASTORE: Dialect<Value> = {
  types: [
    { wire: 'stringValue', label: 'String', form: 'string' },
    { wire: 'integerValue', label: 'Integer', form: 'text', format: INTEGER },
    { wire: 'doubleValue', label: 'Double', form: 'text', format: DOUBLE },
    { wire: 'booleanValue', label: 'Boolean', form: 'boolean' },
    { wire: 'timestampValue', label: 'Timestamp', form: 'text', format: TIMESTAMP },
    { wire: 'keyValue', label: 'Key', form: 'key' },
    { wire: 'blobValue', label: 'Blob', form: 'text', format: BASE64 },
    { wire: 'geoPointValue', label: 'Geo point', form: 'text', format: GEO_POINT },
    { wire: 'arrayValue', label: 'Array', form: 'list' },
    { wire: 'entityValue', label: 'Entity', form: 'map' },
    { wire: 'nullValue', label: 'Null', form: 'null' },
  ],
  noun: 'property',
  hasIndexFlags: true,
  read: (value) => ({
    ...readDatastoreContent(value),
    ...readIndexFlag(value),
    meaning: value.meaning,
  }),
  write: (draft) => ({
    [draft.type.wire]: writeDatastoreContent(draft),
    excludeFromIndexes:
      draft.unindexed && (draft.type.form !== 'list' || draft.flags === 'on-array'),
    meaning: draft.meaning,
  }),
};

const STRING: ValueType = { wire: 'S', label: 'String', form: 'string' };
const NUMBER: ValueType = { wire: 'N', label: 'Number', form: 'text', format: DECIMAL_NUMBER };
const BINARY: ValueType = { wire: 'B', label: 'Binary', form: 'text', format: BASE64 };

export const KEY_TYPES = [STRING, NUMBER, BINARY];

function readAttribute(value: AttributeValue): Draft {
  const [[wire, content]] = Object.entries(value);
  const type = typeNamed(DYNAMODB, wire);
  const { member, form } = type;
  if (form === 'null') return newDraft(type);
  if (form === 'map') return newDraft(type, { children: readMap(DYNAMODB, content as Item) });
  if (!Array.isArray(content)) return scalarDraft(type, content);
  const children = content.map((one) => (member ? scalarDraft(member, one) : readAttribute(one)));
  return newDraft(type, { children });
}

function writeAttributeContent(draft: Draft): unknown {
  switch (draft.type.form) {
    case 'map':
      return writeMap(DYNAMODB, draft.children);
    case 'list':
      return draft.children.map((child) =>
        draft.type.member ? plainText(child) : DYNAMODB.write(child),
      );
    case 'boolean':
      return draft.text === 'true';
    case 'null':
      return true;
    default:
      return plainText(draft);
  }
}

export const DYNAMODB: Dialect<AttributeValue> = {
  types: [
    ...KEY_TYPES,
    { wire: 'BOOL', label: 'Boolean', form: 'boolean' },
    { wire: 'L', label: 'List', form: 'list' },
    { wire: 'M', label: 'Map', form: 'map' },
    { wire: 'SS', label: 'String set', form: 'list', member: STRING },
    { wire: 'NS', label: 'Number set', form: 'list', member: NUMBER },
    { wire: 'BS', label: 'Binary set', form: 'list', member: BINARY },
    { wire: 'NULL', label: 'Null', form: 'null' },
  ],
  noun: 'attribute',
  hasIndexFlags: false,
  read: readAttribute,
  write: (draft) => ({ [draft.type.wire]: writeAttributeContent(draft) }),
};
