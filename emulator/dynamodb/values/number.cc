#include "emulator/dynamodb/values/number.h"

#include <algorithm>
#include <boost/multiprecision/cpp_int.hpp>
#include <cstdint>
#include <optional>

#include "absl/strings/ascii.h"
#include "emulator/dynamodb/errors.h"
#include "emulator/dynamodb/limits.h"
#include "emulator/store/ordered_bytes.h"

namespace dowser::dynamodb {
namespace {

using BigInteger = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>,
                                                 boost::multiprecision::et_off>;

// The number `digits` times ten to the `scale`. Zero has no digits.
struct Decimal {
  bool negative = false;
  std::string digits;  // Neither the first nor the last is 0.
  int64_t scale = 0;

  // How many digits stand before the point; below zero, how many zeros follow it.
  int64_t point() const { return static_cast<int64_t>(digits.size()) + scale; }

  void TrimZeros() {
    const size_t kept = digits.find_last_not_of('0') + 1;
    scale += static_cast<int64_t>(digits.size() - kept);
    digits.resize(kept);
    digits.erase(0, digits.find_first_not_of('0'));
  }
};

std::string_view TakeDigits(std::string_view& text) {
  size_t count = 0;
  while (count < text.size() && absl::ascii_isdigit(text[count])) ++count;
  const std::string_view digits = text.substr(0, count);
  text.remove_prefix(count);
  return digits;
}

bool TakeCharacter(std::string_view& text, char wanted) {
  const bool found = text.starts_with(wanted);
  if (found) text.remove_prefix(1);
  return found;
}

// Returns whether the sign, if there is one, is a minus.
bool TakeSign(std::string_view& text) {
  return !TakeCharacter(text, '+') && TakeCharacter(text, '-');
}

std::optional<Decimal> ParseDecimal(std::string_view text) {
  Decimal number{.negative = TakeSign(text)};
  number.digits = TakeDigits(text);
  if (TakeCharacter(text, '.')) {
    const std::string_view fraction = TakeDigits(text);
    number.digits += fraction;
    number.scale = -static_cast<int64_t>(fraction.size());
  }
  if (number.digits.empty()) return std::nullopt;
  if (TakeCharacter(text, 'e') || TakeCharacter(text, 'E')) {
    const bool negative = TakeSign(text);
    const std::string_view digits = TakeDigits(text);
    if (digits.empty()) return std::nullopt;
    constexpr int64_t kFarOutOfRange = int64_t{1} << 40;
    int64_t exponent = 0;
    for (const char digit : digits)
      exponent = std::min(exponent * 10 + digit - '0', kFarOutOfRange);
    number.scale += negative ? -exponent : exponent;
  }
  if (!text.empty()) return std::nullopt;
  number.TrimZeros();
  return number;
}

absl::StatusOr<std::string> NormalForm(Decimal number) {
  if (number.digits.empty()) return "0";
  const int64_t point = number.point();
  if (number.digits.size() > limits::kNumberDigits) return errors::kTooManyDigits();
  if (point - 1 > limits::kGreatestExponent) return errors::kNumberOverflow();
  if (point - 1 < limits::kLeastExponent) return errors::kNumberUnderflow();

  std::string text = std::move(number.digits);
  if (number.scale >= 0) {
    text.append(number.scale, '0');
  } else if (point > 0) {
    text.insert(point, 1, '.');
  } else {
    text.insert(0, 2 - point, '0')[1] = '.';
  }
  if (number.negative) text.insert(0, 1, '-');
  return text;
}

// The number in units of ten to the `scale`. REQUIRES: that is a whole number.
BigInteger Scaled(const Decimal& number, int64_t scale) {
  if (number.digits.empty()) return 0;
  const BigInteger magnitude(number.digits + std::string(number.scale - scale, '0'));
  return number.negative ? -magnitude : magnitude;
}

absl::StatusOr<std::string> Sum(const Decimal& a, const Decimal& b) {
  const int64_t scale = std::min(a.scale, b.scale);
  const BigInteger total = Scaled(a, scale) + Scaled(b, scale);
  Decimal sum{.negative = total < 0, .digits = abs(total).str(), .scale = scale};
  sum.TrimZeros();
  return NormalForm(std::move(sum));
}

}  // namespace

absl::StatusOr<std::string> NormalizeNumber(std::string_view text) {
  std::optional<Decimal> number = ParseDecimal(text);
  if (!number) return errors::kNotANumber(text);
  return NormalForm(*std::move(number));
}

int CompareNumbers(std::string_view a, std::string_view b) {
  const bool negative = a.starts_with('-');
  if (negative != b.starts_with('-')) return negative ? -1 : 1;
  if (negative) std::swap(a, b);
  const auto whole_length = [](std::string_view text) {
    return std::ranges::find(text, '.') - text.begin();
  };
  const auto longer = static_cast<int>(whole_length(a) - whole_length(b));
  return longer != 0 ? longer : a.compare(b);
}

absl::StatusOr<std::string> AddNumbers(std::string_view a, std::string_view b) {
  return Sum(*ParseDecimal(a), *ParseDecimal(b));
}

absl::StatusOr<std::string> SubtractNumbers(std::string_view a, std::string_view b) {
  Decimal subtracted = *ParseDecimal(b);
  subtracted.negative = !subtracted.negative;
  return Sum(*ParseDecimal(a), subtracted);
}

size_t SizeOfNumber(std::string_view number) {
  const size_t sign = TakeCharacter(number, '-') ? 1 : 0;
  size_t whole = std::ranges::find(number, '.') - number.begin();
  size_t fraction = number.size() - std::min(whole + 1, number.size());
  // Zeros at either end are not stored.
  if (fraction == 0) {
    while (whole > 0 && number[whole - 1] == '0') --whole;
  } else if (number[0] == '0') {
    whole = 0;
    fraction = number.size() - number.find_first_not_of('0', 2);
  }
  return 1 + sign + (whole + 1) / 2 + (fraction + 1) / 2;
}

void AppendOrderedNumber(std::string_view number, std::string& out) {
  const Decimal parts = *ParseDecimal(number);
  if (parts.digits.empty()) {
    out.push_back(2);
    return;
  }
  out.push_back(parts.negative ? 1 : 3);
  const size_t magnitude = out.size();
  out.push_back(static_cast<char>(parts.point() - 1 - limits::kLeastExponent));
  out.append(parts.digits).push_back(0);
  if (parts.negative) store::InvertBytes(out, magnitude);
}

}  // namespace dowser::dynamodb
