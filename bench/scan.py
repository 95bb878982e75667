"""Times `dowser scan` on generated repositories of a million lines, in four languages.

Each time is the best of three runs of the whole command, from start to exit.
"""

from __future__ import annotations

import json
import tempfile
from dataclasses import dataclass
from pathlib import Path

from bench.harness import sized, wall_ms
from bench.tables import print_table
from tests.support.program import run

FILE_LINES = 400
QUERIES_PER_FILE = 4


@dataclass(frozen=True)
class Language:
    """The parts of a file. NAME stands for the file's number, and NUMBER for a function's."""

    extension: str
    start: str
    query: str
    other: str
    end: str = ""


LANGUAGES = [
    Language(
        "py",
        start="""from google.cloud import ndb
class KindNAME(ndb.Model):
    owner = ndb.StringProperty()
    due = ndb.DateTimeProperty()
""",
        query="""def page_NAME_NUMBER(owner):
    query = KindNAME.query()
    if owner:
        query = query.filter(KindNAME.owner == owner)
    return query.order(-KindNAME.due).fetch(20)
""",
        other='''def total_NAME_NUMBER(rows, limit):
    """Adds up the sizes of the rows that are below the limit."""
    total = 0
    for row in rows:
        if row.size < limit and not row.name.startswith("_"):
            total += row.size * NUMBER
    return {"total": total, "count": len(rows)}

''',
    ),
    Language(
        "go",
        start='package app\nimport "cloud.google.com/go/datastore"\n',
        query="""func pageNAME_NUMBER(client *datastore.Client, owner string) {
\tquery := datastore.NewQuery("KindNAME")
\tif owner != "" {
\t\tquery = query.FilterField("owner", "=", owner)
\t}
\tclient.Run(ctx, query.Order("-due"))
}
""",
        other="""// Adds up the sizes of the rows that are below the limit.
func totalNAME_NUMBER(rows []Row, limit int) (total int) {
\tfor _, row := range rows {
\t\tif row.Size < limit && !strings.HasPrefix(row.Name, "_") {
\t\t\ttotal += row.Size * NUMBER
\t\t}
\t}
\treturn total
}

""",
    ),
    Language(
        "ts",
        start="import { datastore } from './client';\n",
        query="""export function pageNAME_NUMBER(owner?: string) {
  const query = datastore.createQuery('KindNAME');
  if (owner) query.filter('owner', '=', owner);
  return query.order('due', { descending: true }).run();
}
""",
        other="""/** Adds up the sizes of the rows that are below the limit. */
export function totalNAME_NUMBER(rows: Row[], limit: number) {
  let total = 0;
  for (const row of rows) {
    if (row.size < limit && !row.name.startsWith('_')) total += row.size * NUMBER;
  }
  return { total, count: rows.length };
}

""",
    ),
    Language(
        "java",
        start="import com.google.appengine.api.datastore.Query;\nclass FileNAME {\n",
        query="""  void pageNUMBER(String owner) {
    Query query = new Query("KindNAME").addSort("due", Query.SortDirection.DESCENDING);
    if (owner != null) query.setFilter(Query.FilterOperator.EQUAL.of("owner", owner));
    service.prepare(query);
  }
""",
        other="""  /** Adds up the sizes of the rows that are below the limit. */
  int totalNUMBER(List<Row> rows, int limit) {
    int total = 0;
    for (Row row : rows) {
      if (row.size < limit && !row.name.startsWith("_")) total += row.size * NUMBER;
    }
    return total;
  }

""",
        end="}\n",
    ),
]


def source(language: Language, name: int, queries: int) -> str:
    others = FILE_LINES // language.other.count("\n")
    parts = [language.query] * queries + [language.other] * others
    body = "".join(part.replace("NUMBER", str(number)) for number, part in enumerate(parts))
    return (language.start + body + language.end).replace("NAME", str(name))


def write_repository(folder: Path, lines: int, one_in: int) -> int:
    """One file in `one_in` of each language has queries. Returns how many there are in all."""
    total = 0
    for name in range(lines // FILE_LINES):
        turn, language = divmod(name, len(LANGUAGES))
        queries = QUERIES_PER_FILE if turn % one_in == 0 else 0
        file = folder / f"part{name // 40}" / f"File{name}.{LANGUAGES[language].extension}"
        file.parent.mkdir(exist_ok=True)
        file.write_text(source(LANGUAGES[language], name, queries))
        total += queries
    return total


def measure(lines: int, one_in: int) -> list[str]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        queries = write_repository(folder, lines, one_in)
        found = json.loads(run(folder, "scan", "--format", "json").stdout)
        if len(found["queries"]) != queries or found["unresolved"]:
            raise RuntimeError(f"found {len(found['queries'])} queries of {queries}")
        seconds = min(wall_ms(lambda: run(folder, "scan")) for _ in range(3)) / 1000
    return [f"{lines:,}", f"1 in {one_in}", f"{queries:,}", f"{seconds:.2f}"]


def main() -> None:
    cases = [(100_000, 10), (1_000_000, 10), (1_000_000, 4), (1_000_000, 1)]
    rows = [measure(sized(lines), one_in) for lines, one_in in cases]
    print_table(["Lines", "Files with queries", "Queries", "Seconds"], rows)


if __name__ == "__main__":
    main()
