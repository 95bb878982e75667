#include "emulator/datastore/gql/parser.h"

#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "base/status_macros.h"
#include "emulator/datastore/errors.h"
#include "emulator/datastore/gql/lexer.h"
#include "emulator/datastore/gql/operands.h"
#include "emulator/datastore/limits.h"
#include "suggest/datastore/index.h"

namespace dowser::datastore::gql {
namespace {

using Operator = api::PropertyFilter::Operator;

struct OperatorSpelling {
  std::string_view first;
  std::string_view second;  // Empty if it is one token.
  Operator property_first;
  Operator value_first;
};

constexpr Operator kNone = api::PropertyFilter::OPERATOR_UNSPECIFIED;
constexpr OperatorSpelling kOperators[] = {
    {"=", "", api::PropertyFilter::EQUAL, api::PropertyFilter::EQUAL},
    {"!=", "", api::PropertyFilter::NOT_EQUAL, api::PropertyFilter::NOT_EQUAL},
    {"<", "", api::PropertyFilter::LESS_THAN, api::PropertyFilter::GREATER_THAN},
    {">", "", api::PropertyFilter::GREATER_THAN, api::PropertyFilter::LESS_THAN},
    {"<=", "", api::PropertyFilter::LESS_THAN_OR_EQUAL, api::PropertyFilter::GREATER_THAN_OR_EQUAL},
    {">=", "", api::PropertyFilter::GREATER_THAN_OR_EQUAL, api::PropertyFilter::LESS_THAN_OR_EQUAL},
    {"CONTAINS", "", api::PropertyFilter::EQUAL, kNone},
    {"IN", "", api::PropertyFilter::IN, api::PropertyFilter::EQUAL},
    {"NOT", "IN", api::PropertyFilter::NOT_IN, kNone},
    {"HAS", "ANCESTOR", api::PropertyFilter::HAS_ANCESTOR, kNone},
    {"HAS", "DESCENDANT", kNone, api::PropertyFilter::HAS_ANCESTOR},
};

class Parser {
 public:
  Parser(const api::GqlQuery& source, std::string_view space, bool placeholders)
      : lexer_(source.query_string(), placeholders ? Dialect::kEither : Dialect::kCloud),
        operands_(lexer_, source, space, placeholders) {}

  absl::StatusOr<api::AggregationQuery> Whole() {
    if (lexer_.Accept("AGGREGATE")) {
      RETURN_IF_ERROR(Totals());
      for (const char* token : {"OVER", "(", "SELECT"}) RETURN_IF_ERROR(lexer_.Expect(token));
      RETURN_IF_ERROR(Select());
      RETURN_IF_ERROR(lexer_.Expect(")"));
    } else {
      RETURN_IF_ERROR(lexer_.Expect("SELECT"));
      if (AtTotal()) {
        RETURN_IF_ERROR(Totals());
        RETURN_IF_ERROR(Source());
      } else {
        RETURN_IF_ERROR(Select());
      }
    }
    if (lexer_.allows_app_engine()) {
      if (lexer_.Accept("HINT")) RETURN_IF_ERROR(TakeName(lexer_).status());
      lexer_.Accept(";");
    }
    if (lexer_.next().kind != Token::Kind::kEnd) return lexer_.Unexpected("the end of the query");
    RETURN_IF_ERROR(operands_.CheckParameters());
    DropKindPrefixes();
    return std::move(result_);
  }

 private:
  bool AtTotal() const {
    return lexer_.AtCall("COUNT") || lexer_.AtCall("COUNT_UP_TO") || lexer_.AtCall("SUM") ||
           lexer_.AtCall("AVG");
  }

  absl::Status Totals() {
    do {
      if (!AtTotal()) return lexer_.Unexpected("COUNT, COUNT_UP_TO, SUM or AVG");
      api::AggregationQuery::Aggregation& total = *result_.add_aggregations();
      const std::string function = lexer_.Take().text;
      RETURN_IF_ERROR(lexer_.Expect("("));
      RETURN_IF_ERROR(TotalArgument(function, total));
      RETURN_IF_ERROR(lexer_.Expect(")"));
      if (lexer_.Accept("AS")) {
        ASSIGN_OR_RETURN(*total.mutable_alias(), TakeName(lexer_));
      }
    } while (lexer_.Accept(","));
    return absl::OkStatus();
  }

  absl::Status TotalArgument(std::string_view function, api::AggregationQuery::Aggregation& total) {
    if (function == "SUM") return Property(*total.mutable_sum()->mutable_property());
    if (function == "AVG") return Property(*total.mutable_avg()->mutable_property());
    auto& count = *total.mutable_count();
    if (function == "COUNT") return lexer_.Expect("*");
    api::Value bound;
    RETURN_IF_ERROR(operands_.TakeValue(bound, /*for_key=*/false));
    if (!bound.has_integer_value()) return errors::kGqlWrongBinding("of COUNT_UP_TO", "an integer");
    count.mutable_up_to()->set_value(bound.integer_value());
    return absl::OkStatus();
  }

  absl::Status Select() {
    RETURN_IF_ERROR(Selection());
    RETURN_IF_ERROR(Source());
    if (lexer_.Accept("ORDER")) {
      RETURN_IF_ERROR(lexer_.Expect("BY"));
      do {
        api::PropertyOrder& order = *query_.add_order();
        RETURN_IF_ERROR(Property(*order.mutable_property()));
        const bool descending = !lexer_.Accept("ASC") && lexer_.Accept("DESC");
        order.set_direction(descending ? api::PropertyOrder::DESCENDING
                                       : api::PropertyOrder::ASCENDING);
      } while (lexer_.Accept(","));
    }
    if (lexer_.Accept("LIMIT")) RETURN_IF_ERROR(Limit());
    return lexer_.Accept("OFFSET") ? Offset() : absl::OkStatus();
  }

  absl::Status Selection() {
    const bool distinct = lexer_.Accept("DISTINCT");
    const bool listed = distinct && lexer_.Accept("ON");
    if (listed) {
      RETURN_IF_ERROR(lexer_.Expect("("));
      do {
        RETURN_IF_ERROR(Property(*query_.add_distinct_on()));
      } while (lexer_.Accept(","));
      RETURN_IF_ERROR(lexer_.Expect(")"));
    }
    if (distinct == listed && lexer_.Accept("*")) return absl::OkStatus();
    do {
      const Lexer at_name = lexer_;
      RETURN_IF_ERROR(Property(*query_.add_projection()->mutable_property()));
      if (distinct && !listed) {
        lexer_ = at_name;
        RETURN_IF_ERROR(Property(*query_.add_distinct_on()));
      }
    } while (lexer_.Accept(","));
    return absl::OkStatus();
  }

  absl::Status Source() {
    if (lexer_.Accept("FROM")) {
      ASSIGN_OR_RETURN(*query_.add_kind()->mutable_name(), TakeName(lexer_));
    }
    if (!lexer_.Accept("WHERE")) return absl::OkStatus();
    return Junction(api::CompositeFilter::OR, 0, *query_.mutable_filter());
  }

  absl::Status Limit() {
    if (!lexer_.AtCall("FIRST")) {
      RETURN_IF_ERROR(Position(/*limit=*/true).status());
      if (!lexer_.allows_app_engine() || !lexer_.Accept(",")) return absl::OkStatus();
      return Position(/*limit=*/true).status();
    }
    lexer_.Take();
    RETURN_IF_ERROR(lexer_.Expect("("));
    ASSIGN_OR_RETURN(const bool first_is_cursor, Position(/*limit=*/true));
    RETURN_IF_ERROR(lexer_.Expect(","));
    ASSIGN_OR_RETURN(const bool second_is_cursor, Position(/*limit=*/true));
    if (first_is_cursor == second_is_cursor) {
      return errors::kGqlWrongBinding("of FIRST", "one cursor and one integer");
    }
    return lexer_.Expect(")");
  }

  absl::Status Offset() {
    ASSIGN_OR_RETURN(const bool first_is_cursor, Position(/*limit=*/false));
    // "+5" is one token.
    if (!lexer_.Accept("+") && !lexer_.next().source.starts_with('+')) return absl::OkStatus();
    ASSIGN_OR_RETURN(const bool second_is_cursor, Position(/*limit=*/false));
    if (first_is_cursor && !second_is_cursor) return absl::OkStatus();
    return errors::kGqlWrongBinding("of OFFSET", "a cursor plus an integer");
  }

  // Returns whether it was a cursor.
  absl::StatusOr<bool> Position(bool limit) {
    ASSIGN_OR_RETURN(const auto position, operands_.TakePosition());
    if (const std::string* cursor = std::get_if<std::string>(&position)) {
      *(limit ? query_.mutable_end_cursor() : query_.mutable_start_cursor()) = *cursor;
      return true;
    }
    const int32_t number = std::get<int32_t>(position);
    if (limit) {
      query_.mutable_limit()->set_value(number);
    } else {
      query_.set_offset(number);
    }
    return false;
  }

  // Terms joined by `op`. AND binds tighter than OR.
  absl::Status Junction(api::CompositeFilter::Operator op, int depth, api::Filter& filter) {
    const bool any = op == api::CompositeFilter::OR;
    api::CompositeFilter joined;
    joined.set_op(op);
    do {
      api::Filter& part = *joined.add_filters();
      RETURN_IF_ERROR(any ? Junction(api::CompositeFilter::AND, depth, part) : Term(depth, part));
    } while (lexer_.Accept(any ? "OR" : "AND"));
    if (joined.filters_size() == 1) {
      filter.Swap(joined.mutable_filters(0));
    } else {
      filter.mutable_composite_filter()->Swap(&joined);
    }
    return absl::OkStatus();
  }

  absl::Status Term(int depth, api::Filter& filter) {
    if (!lexer_.Accept("(")) return Comparison(*filter.mutable_property_filter());
    if (depth == limits::kGqlNesting) return errors::kGqlTooDeep(limits::kGqlNesting);
    RETURN_IF_ERROR(Junction(api::CompositeFilter::OR, depth + 1, filter));
    return lexer_.Expect(")");
  }

  // App Engine's double quotes hold a name, so a value comes after the operator.
  bool AtQuotedProperty() {
    if (!lexer_.allows_app_engine() || !lexer_.next().source.starts_with('"')) return false;
    const Lexer start = lexer_;
    lexer_.Take();
    lexer_.Take();
    const bool value_follows = operands_.AtValue() || lexer_.At("(");
    lexer_ = start;
    return value_follows;
  }

  absl::Status Comparison(api::PropertyFilter& filter) {
    if (lexer_.allows_app_engine() && lexer_.Accept("ANCESTOR")) {
      RETURN_IF_ERROR(lexer_.Expect("IS"));
      filter.mutable_property()->set_name(std::string(kKeyProperty));
      filter.set_op(api::PropertyFilter::HAS_ANCESTOR);
      return Operand(filter);
    }
    const bool value_first = operands_.AtValue() && !AtQuotedProperty();
    Lexer at_value = lexer_;
    if (value_first) RETURN_IF_ERROR(operands_.TakeValue(*filter.mutable_value(), false));
    if (!value_first) RETURN_IF_ERROR(Property(*filter.mutable_property()));

    if (!value_first && lexer_.Accept("IS")) {
      if (!lexer_.At("NULL")) return lexer_.Unexpected("NULL");
      filter.set_op(api::PropertyFilter::EQUAL);
    } else {
      ASSIGN_OR_RETURN(const Operator op, TakeOperator(value_first));
      filter.set_op(op);
    }
    if (!value_first) return Operand(filter);

    // What a placeholder stands for depends on the property, so read the value again.
    RETURN_IF_ERROR(Property(*filter.mutable_property()));
    std::swap(lexer_, at_value);
    RETURN_IF_ERROR(Operand(filter));
    lexer_ = at_value;
    return absl::OkStatus();
  }

  absl::Status Operand(api::PropertyFilter& filter) {
    const bool list =
        filter.op() == api::PropertyFilter::IN || filter.op() == api::PropertyFilter::NOT_IN;
    filter.clear_value();
    return operands_.TakeValue(*filter.mutable_value(), filter.property().name() == kKeyProperty,
                               list);
  }

  absl::StatusOr<Operator> TakeOperator(bool value_first) {
    for (const OperatorSpelling& spelling : kOperators) {
      const Operator op = value_first ? spelling.value_first : spelling.property_first;
      if (op == kNone || !lexer_.Accept(spelling.first)) continue;
      if (!spelling.second.empty()) RETURN_IF_ERROR(lexer_.Expect(spelling.second));
      return op;
    }
    return lexer_.Unexpected("a comparison");
  }

  absl::Status Property(api::PropertyReference& property) {
    ASSIGN_OR_RETURN(std::string name, TakeName(lexer_));
    if (lexer_.At(".")) qualified_.emplace_back(&property, name);
    while (lexer_.Accept(".")) {
      ASSIGN_OR_RETURN(const std::string part, TakeName(lexer_));
      name.append(".").append(part);
    }
    property.set_name(std::move(name));
    return absl::OkStatus();
  }

  // `Kind.name` means `name`. The kind is known only after the projection has been read.
  void DropKindPrefixes() {
    if (query_.kind().empty()) return;
    for (const auto& [property, first_part] : qualified_) {
      if (first_part == query_.kind(0).name())
        property->mutable_name()->erase(0, first_part.size() + 1);
    }
  }

  Lexer lexer_;
  OperandReader operands_;
  api::AggregationQuery result_;
  api::Query& query_ = *result_.mutable_nested_query();
  std::vector<std::pair<api::PropertyReference*, std::string>> qualified_;
};

}  // namespace

absl::StatusOr<api::AggregationQuery> Parse(const api::GqlQuery& query, std::string_view space,
                                            bool placeholders) {
  return Parser(query, space, placeholders).Whole();
}

}  // namespace dowser::datastore::gql
