#pragma once

// Short ways to write indexes and query shapes in tests.

#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "suggest/datastore/index.h"
#include "suggest/datastore/query_shape.h"

namespace dowser::datastore {

inline Sort SortOf(const std::string& word) {
  return word[0] == '-' ? Sort{word.substr(1), Direction::kDescending} : Sort{word};
}

inline std::vector<std::string> Words(const std::string& text, char separator = ' ') {
  return absl::StrSplit(text, separator, absl::SkipWhitespace());
}

// "^ a -b; c d" is an ancestor index on a and descending b, and another on c and d, of kind K.
inline std::vector<Index> Indexes(const std::string& text) {
  std::vector<Index> indexes;
  for (const std::string& item : Words(text, ';')) {
    Index& index = indexes.emplace_back(Index{"K"});
    for (const std::string& word : Words(item)) {
      if (word == "^") {
        index.ancestor = true;
      } else {
        index.columns.push_back({SortOf(word).property, SortOf(word).direction});
      }
    }
  }
  return indexes;
}

// The reverse of Indexes().
inline std::string Notation(const std::vector<Index>& indexes) {
  return absl::StrJoin(indexes, "; ", [](std::string* out, const Index& index) {
    std::vector<std::string> words(index.ancestor ? 1 : 0, "^");
    for (const IndexColumn& column : index.columns) {
      words.push_back((column.direction == Direction::kDescending ? "-" : "") + column.property);
    }
    *out += absl::StrJoin(words, " ");
  });
}

// A query on kind K. "^" is an ancestor; "a=", "a>", "a!" and "a@" are filters (the last is IN);
// "|" starts another branch; "a" and "-a" are sorts; "a?" projects, "a%" is distinct, "a+" sums.
inline QueryShape Shape(const std::string& text) {
  QueryShape shape{.kind = "K"};
  std::vector<std::string> ranges;
  for (const std::string& word : Words(text)) {
    const std::string name = word.substr(0, word.size() - 1);
    std::vector<FilterShape>& branch = shape.branches.back();
    switch (word.back()) {
      case '^':
        shape.ancestor = true;
        break;
      case '|':
        shape.branches.emplace_back();
        break;
      case '=':
        branch.push_back({name, FilterOp::kEqual});
        break;
      case '>':
        branch.push_back({name, FilterOp::kGreater});
        ranges.push_back(name);
        break;
      case '!':
        branch.push_back({name, FilterOp::kNotEqual});
        ranges.push_back(name);
        break;
      case '@':
        branch.push_back({name, FilterOp::kIn});
        break;
      case '?':
        shape.projection.push_back(name);
        break;
      case '%':
        shape.distinct_on.push_back(name);
        break;
      case '+':
        shape.aggregated.push_back(name);
        break;
      default:
        shape.sorts.push_back(SortOf(word));
    }
  }
  for (std::vector<FilterShape>& branch : shape.branches) Normalise(branch);
  NoteRangeOrder(ranges, shape);
  std::ranges::sort(shape.branches);
  std::ranges::sort(shape.projection);
  std::ranges::sort(shape.distinct_on);
  return shape;
}

}  // namespace dowser::datastore
