#pragma once

#include <algorithm>
#include <vector>

namespace dowser {

template <typename Element>
void SortUnique(std::vector<Element>& list) {
  std::sort(list.begin(), list.end());
  list.erase(std::unique(list.begin(), list.end()), list.end());
}

}  // namespace dowser
