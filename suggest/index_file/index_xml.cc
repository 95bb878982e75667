#include "suggest/index_file/index_xml.h"

#include <algorithm>
#include <optional>
#include <pugixml.hpp>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "base/status_macros.h"
#include "base/text.h"

namespace dowser::datastore {
namespace {

class XmlIndexReader {
 public:
  explicit XmlIndexReader(IndexDocument& document)
      : document_(document), text_(document.text), lines_(SplitLines(text_)) {}

  absl::Status Read() {
    pugi::xml_document xml;
    // With white space and comments as nodes, each element ends where the next node starts.
    const pugi::xml_parse_result parsed = xml.load_buffer(
        text_.data(), text_.size(),
        pugi::parse_default | pugi::parse_ws_pcdata | pugi::parse_comments | pugi::parse_pi,
        pugi::encoding_utf8);
    if (!parsed) return ErrorAt(document_.file, LineOf(parsed.offset), parsed.description());
    const pugi::xml_node root = xml.document_element();
    ASSIGN_OR_RETURN(const auto roots, Children(xml, "datastore-indexes"));
    if (roots.size() > 1) return Error(roots[1], "a second root element");
    const size_t after = root.next_sibling() ? Begin(root.next_sibling()) : text_.size();
    closing_tag_ = text_.rfind('<', after - 1);
    ASSIGN_OR_RETURN(const auto items, Children(root, "datastore-index"));
    for (const pugi::xml_node item : items) {
      ASSIGN_OR_RETURN(document_.indexes.emplace_back(), ReadIndex(item));
      ReadEntry(item);
    }
    ReadListEnd(root, after);
    return absl::OkStatus();
  }

 private:
  int LineOf(size_t offset) const { return lines_.empty() ? 1 : LineAt(lines_, offset).number; }

  absl::Status Error(pugi::xml_node node, std::string_view cause) const {
    return ErrorAt(document_.file, LineOf(node.offset_debug()), cause);
  }

  size_t Begin(pugi::xml_node node) const {
    const size_t offset = node.offset_debug();
    return node.type() == pugi::node_pcdata ? offset : text_.rfind('<', offset - 1);
  }

  static bool IsBlank(pugi::xml_node node) {
    return node.type() == pugi::node_pcdata && absl::StripAsciiWhitespace(node.value()).empty();
  }

  // The elements in `parent`, which must all be called `name`.
  absl::StatusOr<std::vector<pugi::xml_node>> Children(pugi::xml_node parent,
                                                       std::string_view name) const {
    std::vector<pugi::xml_node> children;
    for (const pugi::xml_node child : parent.children()) {
      if (child.type() == pugi::node_element && child.name() == name) {
        children.push_back(child);
      } else if (!IsBlank(child) && child.type() != pugi::node_comment &&
                 child.type() != pugi::node_pi) {
        return Error(child, absl::StrFormat("expected <%s>", name));
      }
    }
    return children;
  }

  // The value of the first of `known`, which is required.
  absl::StatusOr<std::string> CheckAttributes(pugi::xml_node node,
                                              const std::vector<const char*>& known) const {
    std::set<std::string_view> unseen(known.begin(), known.end());
    for (const pugi::xml_attribute attribute : node.attributes()) {
      if (unseen.erase(attribute.name()) == 0) {
        return Error(node, absl::StrFormat("unknown or repeated attribute `%s`", attribute.name()));
      }
    }
    std::string value = node.attribute(known[0]).value();
    if (value.empty()) return Error(node, absl::StrFormat("`%s` is missing", known[0]));
    return value;
  }

  // Whether the attribute, if present, is `yes` and not `no`.
  absl::StatusOr<bool> ReadChoice(pugi::xml_node node, const char* name, std::string_view no,
                                  std::string_view yes) {
    if (!node.attribute(name)) return false;
    const std::string value = node.attribute(name).value();
    if (yes == "true" && (value == "0" || value == "1")) return value == "1";
    const std::string lower = absl::AsciiStrToLower(value);
    if (lower != yes && lower != no) {
      return Error(node, absl::StrFormat("`%s` must be %s or %s, not `%s`", name, no, yes, value));
    }
    if (lower != value) {
      document_.objections.push_back(
          {LineOf(node.offset_debug()), absl::StrFormat("write %s=\"%s\"", name, lower)});
    }
    return lower == yes;
  }

  absl::StatusOr<Index> ReadIndex(pugi::xml_node node) {
    Index index;
    ASSIGN_OR_RETURN(index.kind, CheckAttributes(node, {"kind", "ancestor", "source"}));
    ASSIGN_OR_RETURN(index.ancestor, ReadChoice(node, "ancestor", "false", "true"));
    ASSIGN_OR_RETURN(const auto properties, Children(node, "property"));
    for (const pugi::xml_node property : properties) {
      IndexColumn& column = index.columns.emplace_back();
      ASSIGN_OR_RETURN(column.property, CheckAttributes(property, {"name", "direction", "mode"}));
      ASSIGN_OR_RETURN(const bool descending, ReadChoice(property, "direction", "asc", "desc"));
      if (descending) column.direction = Direction::kDescending;
      ASSIGN_OR_RETURN(column.geospatial, ReadChoice(property, "mode", "", "geospatial"));
    }
    return index;
  }

  // The white space before `offset`, if there is nothing else on the line before it.
  std::optional<std::string_view> MarginAt(size_t offset) const {
    const TextLine& line = LineAt(lines_, offset);
    if (line.begin + line.indent != offset) return std::nullopt;
    return text_.substr(line.begin, line.indent);
  }

  // A comment speaks of the element that it is in, that ends on its line, or else that follows.
  bool IsKept(pugi::xml_node item) const {
    const auto says_keep = [](pugi::xml_node node) {
      return node.type() == pugi::node_comment && IsKeepComment(node.value());
    };
    bool keep = !item.find_node(says_keep).empty();
    for (auto node = item.previous_sibling(); node && node.type() != pugi::node_element;
         node = node.previous_sibling()) {
      keep |= says_keep(node) && (MarginAt(Begin(node)) || !node.previous_sibling(item.name()));
    }
    for (auto node = item.next_sibling(); node && node.type() != pugi::node_element;
         node = node.next_sibling()) {
      keep |= says_keep(node) && !MarginAt(Begin(node));
    }
    return keep;
  }

  // Takes in the margin and the line break, if the range has its lines to itself.
  void WidenToLines(size_t& begin, size_t& end) const {
    const TextLine& last = LineAt(lines_, end - 1);
    if (!MarginAt(begin) || last.begin + last.indent + last.content.size() != end) return;
    begin = LineAt(lines_, begin).begin;
    end = last.end;
  }

  void ReadEntry(pugi::xml_node item) {
    size_t begin = Begin(item);
    size_t end = item.next_sibling() ? Begin(item.next_sibling()) : closing_tag_;
    IndexEntry entry{LineOf(begin), IsKept(item)};
    const std::optional<std::string_view> margin = MarginAt(begin);
    WidenToLines(begin, end);
    for (const pugi::xml_node child : item.children()) {
      if (child.type() != pugi::node_comment) continue;
      size_t comment = Begin(child);
      size_t after = text_.find("-->", child.offset_debug()) + 3;
      WidenToLines(comment, after);
      entry.removal.push_back({std::exchange(begin, after), comment, ""});
    }
    entry.removal.push_back({begin, end, ""});
    document_.entries.push_back(std::move(entry));

    if (!margin) return;
    ListEnd& layout = document_.list_end;
    layout.margin = *margin;
    const pugi::xml_node property = item.child("property");
    const std::optional<std::string_view> inner = property ? MarginAt(Begin(property)) : margin;
    if (inner && inner->size() > margin->size())
      layout.inner_margin = inner->substr(margin->size());
  }

  void ReadListEnd(pugi::xml_node root, size_t after) {
    ListEnd& end = document_.list_end;
    if (closing_tag_ == Begin(root)) {
      const size_t slash = text_.rfind("/>", after);
      end.preparation = {{slash, slash + 2, ">\n"}};
      end.offset = slash + 2;
      end.closing = "</datastore-indexes>";
    } else if (const std::optional<std::string_view> margin = MarginAt(closing_tag_)) {
      end.offset = closing_tag_ - margin->size();
    } else {
      end.offset = closing_tag_;
      end.preparation = {{closing_tag_, closing_tag_, "\n"}};
    }
  }

  IndexDocument& document_;
  std::string_view text_;
  std::vector<TextLine> lines_;
  size_t closing_tag_ = 0;  // The root's last tag.
};

absl::StatusOr<std::string> XmlAttribute(const std::string& name) {
  std::string text = absl::StrReplaceAll(name, {{"&", "&amp;"},
                                                {"<", "&lt;"},
                                                {">", "&gt;"},
                                                {"\"", "&quot;"},
                                                {"\t", "&#9;"},
                                                {"\n", "&#10;"},
                                                {"\r", "&#13;"}});
  if (std::ranges::any_of(text, [](unsigned char c) { return c < ' '; })) {
    return absl::FailedPreconditionError("XML cannot hold the name " + DoubleQuoted(name));
  }
  return text;
}

}  // namespace

absl::Status ReadIndexXml(IndexDocument& document) {
  RETURN_IF_ERROR(CheckPlainText(document.file, document.text));
  document.list_end = {.margin = "  ", .inner_margin = "  "};
  if (WithoutBom(document.text).find_first_not_of(" \t\r\n") == std::string_view::npos) {
    document.objections.push_back({1, "the file is empty; write <datastore-indexes/> in it"});
    const size_t begin = document.text.size() - WithoutBom(document.text).size();
    const size_t closing = kEmptyIndexXml.rfind("</");
    ListEnd& end = document.list_end;
    end.offset = document.text.size();
    end.preparation = {{begin, end.offset, std::string(kEmptyIndexXml.substr(0, closing))}};
    end.closing = kEmptyIndexXml.substr(closing);
    return absl::OkStatus();
  }
  return XmlIndexReader(document).Read();
}

absl::StatusOr<std::string> XmlListItem(const Index& index, const ListEnd& layout) {
  ASSIGN_OR_RETURN(const std::string kind, XmlAttribute(index.kind));
  std::string item =
      absl::StrFormat("<datastore-index kind=\"%s\" ancestor=\"%s\" source=\"manual\">\n", kind,
                      index.ancestor ? "true" : "false");
  for (const IndexColumn& column : index.columns) {
    if (column.vector_dimension > 0) {
      return absl::FailedPreconditionError(absl::StrFormat(
          "XML has no form for the vector index %s; use index.yaml", Describe(index)));
    }
    ASSIGN_OR_RETURN(const std::string name, XmlAttribute(column.property));
    const char* order =
        column.direction == Direction::kDescending ? "direction=\"desc\"" : "direction=\"asc\"";
    absl::StrAppendFormat(&item, "%s<property name=\"%s\" %s/>\n", layout.inner_margin, name,
                          column.geospatial ? "mode=\"geospatial\"" : order);
  }
  return Indented(item + "</datastore-index>\n", layout.margin);
}

}  // namespace dowser::datastore
