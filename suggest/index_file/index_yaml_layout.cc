#include "suggest/index_file/index_yaml_layout.h"

#include <algorithm>
#include <span>

#include "base/text.h"
#include "suggest/index_file/index_yaml.h"

namespace dowser::datastore {
namespace {

bool IsYamlCode(const TextLine& line) { return !line.content.empty() && line.content[0] != '#'; }

bool HasKeepComment(std::string_view line) {
  const size_t hash = line.find('#');
  return hash != std::string_view::npos && IsKeepComment(line.substr(hash));
}

// A guess that turns out wrong, in some exotic layout, is caught when an edit is read back.
class YamlLayoutReader {
 public:
  YamlLayoutReader(const YamlNode& root, IndexDocument& document)
      : root_(root),
        text_(document.text),
        lines_(SplitLines(text_)),
        entries_(document.entries),
        end_(document.list_end) {}

  void Read() {
    const YamlNode::Member* member = root_.Find("indexes");
    if (member == nullptr) {
      EndBefore(EndOfSection(0));
      end_.preparation.push_back({end_.offset, end_.offset, std::string(kEmptyIndexYaml)});
      return;
    }
    const YamlNode& list = *member->value;
    if (list.flow && (root_.flow || !list.items.empty())) return ReadFlowList(list);
    const size_t stop = EndOfSection(member->key->line);
    if (list.items.empty()) {
      ClearEmptyValue(*member);
    } else {
      ReadBlockList(list, member->key->line, stop);
    }
    EndBefore(stop);
  }

 private:
  // The position in `lines_`, from `first` on, of the next top-level key or the document's end.
  size_t EndOfSection(size_t first) const {
    size_t stop = lines_.size();
    for (const YamlNode::Member& member : root_.members) {
      const size_t at = member.key->line - 1;
      if (first > 0 && at >= first) stop = std::min(stop, at);
    }
    for (size_t at = first; at < stop; ++at) {
      if (lines_[at].indent == 0 && lines_[at].content.starts_with("...")) return at;
    }
    return stop;
  }

  void EndBefore(size_t stop) {
    end_.offset = stop < lines_.size() ? lines_[stop].begin : text_.size();
    if (stop == 0) return;
    if (text_[end_.offset - 1] != '\n')
      end_.preparation.push_back({end_.offset, end_.offset, "\n"});
    if (lines_[stop - 1].content.empty()) end_.spaced = false;
  }

  // Takes out the `[]`, `null` or `~` that items cannot follow.
  void ClearEmptyValue(const YamlNode::Member& member) {
    const TextLine& key_line = LineAt(lines_, member.key->offset);
    end_.margin.assign(key_line.indent, ' ');
    const size_t begin = member.value->offset;
    size_t end = begin;
    if (member.value->flow) end = EndOfYamlFlow(text_, begin);
    for (const std::string_view word : {"~", "null", "Null", "NULL"}) {
      if (text_.substr(begin).starts_with(word)) end = begin + word.size();
    }
    if (end == begin) return;
    const size_t spaces = text_.find_last_not_of(' ', begin - 1) + 1;
    // Only the brackets go if a comment stands between them.
    if (text_.substr(begin, end - begin).find('#') != std::string_view::npos) {
      end_.preparation = {{begin, begin + 1, ""}, {end - 1, end, ""}};
    } else {
      end_.preparation = {{spaces, end, ""}};
    }
  }

  void ReadBlockList(const YamlNode& list, size_t first, size_t stop) {
    const auto is_dash = [&](const TextLine& line) {
      return line.content.starts_with('-') &&
             (entries_.empty() || line.indent == end_.margin.size());
    };
    bool keep_next = false;
    for (size_t at = first; at < stop; ++at) {
      const TextLine& line = lines_[at];
      if (is_dash(line)) {
        end_.margin.assign(line.indent, ' ');
        end_.spaced = !entries_.empty() && lines_[at - 1].content.empty();
        entries_.push_back({line.number});
      }
      const bool keep = HasKeepComment(line.content);
      if (entries_.empty() || (!IsYamlCode(line) && line.indent <= end_.margin.size())) {
        keep_next |= keep;
        continue;
      }
      entries_.back().keep |= keep;
      if (IsYamlCode(line)) {
        entries_.back().keep |= std::exchange(keep_next, false);
        entries_.back().removal.push_back({line.begin, line.end, ""});
      }
    }
    entries_.resize(list.items.size());
    entries_.back().keep |= keep_next;
    ReadInnerMargin(*list.items.back());
  }

  void ReadInnerMargin(const YamlNode& item) {
    const YamlNode::Member* properties = item.Find("properties");
    if (properties == nullptr || properties->value->items.empty() || properties->value->flow)
      return;
    const size_t outer = properties->key->offset - LineAt(lines_, properties->key->offset).begin;
    const size_t inner = LineAt(lines_, properties->value->offset).indent;
    if (inner > outer) end_.inner_margin.assign(inner - outer, ' ');
  }

  void ReadFlowList(const YamlNode& list) {
    end_.flow = true;
    end_.offset = list.offset + 1;
    size_t unclaimed = list.line - 1;  // The first line whose comment no earlier item has.
    for (const YamlNode* item : list.items) {
      end_.offset = std::min(EndOfYamlFlow(text_, item->offset), text_.size());
      IndexEntry& entry = entries_.emplace_back(IndexEntry{item->line});
      const size_t stop = LineAt(lines_, end_.offset - 1).number;
      for (size_t at = std::min<size_t>(unclaimed, item->line - 1); at < stop; ++at) {
        entry.keep |= HasKeepComment(lines_[at].content);
      }
      unclaimed = stop;
      entry.removal.push_back({item->offset, end_.offset, ""});
      if (const size_t comma = NextToken(end_.offset); text_.substr(comma).starts_with(',')) {
        entry.removal.push_back({comma, comma + 1, ""});
      }
    }
  }

  // Skips white space and comments.
  size_t NextToken(size_t offset) const {
    while ((offset = text_.find_first_not_of(" \t\r\n", offset)) < text_.size() &&
           text_[offset] == '#') {
      offset = text_.find('\n', offset);
    }
    return std::min(offset, text_.size());
  }

  const YamlNode& root_;
  std::string_view text_;
  std::vector<TextLine> lines_;
  std::vector<IndexEntry>& entries_;
  ListEnd& end_;
};

}  // namespace

void ReadYamlLayout(const YamlNode& root, IndexDocument& document) {
  YamlLayoutReader(root, document).Read();
}

}  // namespace dowser::datastore
