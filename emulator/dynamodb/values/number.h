#pragma once

// DynamoDB's numbers: decimal and exact. They are kept as text in the form that replies give:
//
//   normal form := "0" | "-"? (digits not starting with 0 | "0") ("." digits not ending with 0)?
//
// Every function but the first REQUIRES that form.

#include <cstddef>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace dowser::dynamodb {

// Fails if `text` is no number, or one that DynamoDB cannot hold.
absl::StatusOr<std::string> NormalizeNumber(std::string_view text);

// Negative, zero or positive.
int CompareNumbers(std::string_view a, std::string_view b);

// Both fail if DynamoDB cannot hold the exact result.
absl::StatusOr<std::string> AddNumbers(std::string_view a, std::string_view b);
absl::StatusOr<std::string> SubtractNumbers(std::string_view a, std::string_view b);

// The bytes that DynamoDB counts.
size_t SizeOfNumber(std::string_view number);

// Appends a key piece (see store/ordered_bytes.h) that sorts as the number does:
//
//   01 inverted(magnitude) | 02 (zero) | 03 magnitude
//   magnitude := byte(130 + the exponent of the first digit) significant-digits-in-ASCII 00
void AppendOrderedNumber(std::string_view number, std::string& out);

}  // namespace dowser::dynamodb
