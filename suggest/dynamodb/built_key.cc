#include "suggest/dynamodb/built_key.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "suggest/dynamodb/entity_types.h"
#include "suggest/dynamodb/key_template.h"
#include "suggest/dynamodb/naming.h"
#include "suggest/dynamodb/table_family.h"

namespace dowser::dynamodb {
namespace {

// Looks for a read's items under the keys that their type has in the table or in one index.
class PresentKeySearch {
 public:
  PresentKeySearch(const TableReview& review, const FilteredRead& read,
                   const IndexDefinition& index)
      : review_(review), read_(read), type_(read.pattern->types[0]), key_{index} {}

  std::optional<BuiltKey> Find() {
    const KeySchema& schema = key_.index.key;
    if (schema.partition_count > 1 || schema.attributes.size() > 2 || !HoldsResults()) return {};
    key_.partition = Template(schema.attributes[0].name);
    if (read_.is_scan()) {
      if (!Fill(key_.partition).ends_with(key_.partition)) return {};
    } else if (key_.index.name != read_.pattern->index) {
      return {};
    }
    if (!schema.sort().empty()) NarrowSortKey(schema.sort()[0].name);
    const bool narrows = !key_.taken.empty() || (selects_type_ && !read_.type_tests.empty()) ||
                         (read_.is_scan() && FilteredOn(read_).empty() && read_.equalities.empty());
    if (!narrows || varies_) return {};
    if (!has_strangers_) key_.taken.insert(read_.type_tests.begin(), read_.type_tests.end());
    return key_;
  }

 private:
  std::string Template(const std::string& attribute) {
    const auto found = review_.workload.templates.find({type_, attribute});
    varies_ |= found != review_.workload.templates.end() && found->second.varies;
    return TemplateOf(review_.workload, type_, attribute);
  }

  bool HoldsResults() const {
    if (key_.index.name == read_.pattern->index) return true;
    const std::optional<Names> wanted = WantedFrom(review_, read_);
    const auto holds = [&](const std::string& name) {
      return review_.table.Projects(key_.index, name);
    };
    return read_.pattern->index.empty() && !(key_.index.global && read_.pattern->consistent) &&
           (wanted ? std::ranges::all_of(*wanted, holds)
                   : key_.index.projection == ProjectionType::kAll) &&
           AlwaysWith(review_.workload, read_.equalities, NamesOf(key_.index.key.attributes),
                      {type_});
  }

  // The template up to the first value that the read does not know. The others are taken.
  std::string Fill(const std::string& text) {
    size_t known = 0;
    for (const std::string& name : PlaceholdersOf(text)) {
      known = text.find('{', known);
      if (!read_.equalities.contains(name) && (name != read_.rare || read_.rare_op != "=")) {
        return text.substr(0, known);
      }
      if (FilteredOn(read_).contains(name)) key_.taken.insert(name);
      ++known;
    }
    return text;
  }

  void NarrowSortKey(const std::string& attribute) {
    const auto asked = read_.ranges.find(attribute);
    const bool has_condition = !read_.is_scan() && asked != read_.ranges.end();
    if (read_.equalities.contains(attribute) || (has_condition && asked->second != "begins_with"))
      return;
    const std::string text = Template(attribute);
    key_.sort = Fill(text);
    if (!key_.sort.empty()) key_.sort_op = key_.sort == text ? "=" : "begins_with";
    has_strangers_ = false;
    for (const std::string& other : Neighbours()) {
      const std::string theirs = TemplateOf(review_.workload, other, attribute);
      const std::string_view ours = FixedPrefixOf(key_.sort);
      const bool overlaps = theirs.starts_with(ours) ||
                            (FixedPrefixOf(theirs) != theirs && !FixedPrefixOf(theirs).empty() &&
                             ours.starts_with(FixedPrefixOf(theirs)));
      has_strangers_ |= overlaps;
      selects_type_ |= !overlaps && !has_condition;
    }
  }

  // The other types whose partition keys look the same.
  Names Neighbours() const {
    Names types = TypesIn(review_.workload, key_.index);
    std::erase_if(types, [&](const std::string& other) {
      const std::string& attribute = key_.index.key.attributes[0].name;
      return other == type_ ||
             LabelsOf(TemplateOf(review_.workload, other, attribute)) != LabelsOf(key_.partition);
    });
    return types;
  }

  const TableReview& review_;
  const FilteredRead& read_;
  const std::string& type_;
  BuiltKey key_;
  bool varies_ = false;
  bool selects_type_ = false;  // The condition on the sort key leaves out some other type.
  bool has_strangers_ = true;  // Some other type may still pass it.
};

// ORDER_BY_STATUS, which keeps these entries apart from those of other types in the index.
std::string LabelFor(const TableReview& review, const FilteredRead& read) {
  const std::vector<std::string>& types = read.pattern->types;
  std::vector<std::string> words =
      WordsOf(types.empty() ? WithoutKeyNames(review.table.name) : types[0]);
  std::erase_if(words, [](const std::string& word) {
    return word.size() > 12 || absl::ascii_isdigit(word[0]);
  });
  if (words.empty()) words.emplace_back("item");
  if (words.size() > 2) words.erase(words.begin(), words.end() - 2);
  const auto add = [&](const char* joint, const std::string& name) {
    words.emplace_back(joint);
    for (std::string& word : WordsOf(name)) words.push_back(std::move(word));
  };
  for (const std::string& name : FilteredOn(read)) {
    if (read.equalities.contains(name)) add("by", name);
  }
  if (!read.rare.empty()) add(read.rare_op == "attribute_not_exists" ? "without" : "if", read.rare);
  return absl::AsciiStrToUpper(absl::StrJoin(words, "_"));
}

}  // namespace

std::optional<BuiltKey> PresentKeyFor(const TableReview& review, const FilteredRead& read) {
  if (!HasBuiltKeys(review.workload) || read.pattern->types.size() != 1) return std::nullopt;
  std::vector<IndexDefinition> places = review.table.indexes;
  places.insert(places.begin(), {.global = false, .key = review.table.key});
  std::optional<BuiltKey> best;
  for (const IndexDefinition& place : places) {
    std::optional<BuiltKey> key = PresentKeySearch(review, read, place).Find();
    if (key && (!best || key->taken.size() > best->taken.size())) best = std::move(key);
  }
  return best;
}

bool NeedsBuiltKey(const TableReview& review, const FilteredRead& read) {
  if (ExistingIndexFor(review, read) || read.pattern->consistent) return false;
  const auto narrows = [&](const std::string& name) {
    return read.equalities.contains(name) || name == read.rare || name == read.order;
  };
  if (std::ranges::none_of(FilteredOn(read), narrows)) return false;
  const auto is_flag = [&](const std::string& name) { return review.IsFlag(name); };
  const auto is_few = [&](const std::string& name) { return review.HasFewValues(name); };
  return HasBuiltKeys(review.workload) || std::ranges::any_of(read.equalities, is_flag) ||
         (!read.equalities.empty() && std::ranges::all_of(read.equalities, is_few));
}

BuiltKey NewKeyFor(const TableReview& review, const FilteredRead& read) {
  BuiltKey key{.partition = LabelFor(review, read), .taken = read.equalities, .sharded = true};
  for (const std::string& name : read.equalities) {
    absl::StrAppend(&key.partition, "#", Placeholder(name));
    key.sharded &= review.HasFewValues(name);
  }
  if (key.sharded) absl::StrAppend(&key.partition, "#", Placeholder(kShardValue));
  key.sort = Placeholder(read.order.empty() ? review.table.key.attributes[0].name : read.order);
  if (const auto range = read.ranges.find(read.order); range != read.ranges.end()) {
    key.sort_op = range->second;
    key.taken.insert(read.order);
  }
  if (!read.rare.empty()) key.taken.insert(read.rare);
  if (!read.pattern->types.empty())
    key.taken.insert(read.type_tests.begin(), read.type_tests.end());
  return key;
}

}  // namespace dowser::dynamodb
