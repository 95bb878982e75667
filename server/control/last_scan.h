#pragma once

#include <memory>
#include <mutex>
#include <utility>

#include "suggest/datastore/source_survey.h"

namespace dowser::server {

// What the last scan of the app's source has found. Any thread may use it.
class LastScan {
 public:
  using Survey = std::shared_ptr<const datastore::SourceSurvey>;

  // Null before the first scan.
  Survey Get() const {
    const std::scoped_lock lock(mutex_);
    return survey_;
  }

  void Set(Survey survey) {
    const std::scoped_lock lock(mutex_);
    survey_ = std::move(survey);
  }

 private:
  mutable std::mutex mutex_;
  Survey survey_;
};

}  // namespace dowser::server
