#pragma once

// What can be told about a word from the text before and after it, without parsing its file.

#include <string_view>

namespace dowser::scan {

bool IsCalled(std::string_view before, std::string_view after);
bool IsCalledAsMethod(std::string_view before, std::string_view after);
// As a method whose first argument is a string, or is one such as "due <".
bool IsCalledWithText(std::string_view before, std::string_view after);
bool IsCalledWithCondition(std::string_view before, std::string_view after);
// As a member of anything but the method's own object.
bool IsAssignedFromOutside(std::string_view before, std::string_view after);
// Whether it may be what a line of Go declares.
bool MayBeDeclared(std::string_view before, std::string_view after);

// What a Go file says its package is called.
std::string_view PackageName(std::string_view text);

}  // namespace dowser::scan
