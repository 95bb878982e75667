#pragma once

#include <memory>

namespace dowser {

// Stands for a request. Dropping it abandons the request, if that is still unanswered.
using Pending = std::shared_ptr<void>;

}  // namespace dowser
