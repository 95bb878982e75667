// The log counts the tables that a suite makes for each test as one family, such as `orders-*`.

function isInFamily(table: string, family: string): boolean {
  // A family's name may end in its keys, as `orders-* (PK, SK)`.
  const [pattern] = family.split(' ');
  const parts = pattern.split('*').map((part) => part.replace(/\W/g, '\\$&'));
  return new RegExp(`^${parts.join('.*')}$`).test(table);
}

/** What the log calls `table`, which may itself be a family. */
export function loggedName(table: string, logged: string[]): string {
  if (logged.includes(table)) return table;
  return logged.find((family) => isInFamily(table, family)) ?? table;
}

/** The table that `name` stands for now, if there is one. */
export function presentTable(name: string, present: string[]): string | undefined {
  return present.find((table) => isInFamily(table, name));
}
