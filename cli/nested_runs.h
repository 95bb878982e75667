#pragma once

// The command of `dowser exec` may start a Dowser of its own, as a "test" script in package.json
// does. That inner Dowser takes the outer one's mode and files from the environment, and leaves its
// verdict in a folder of the outer one's, so that a gate holds however deep the tests run.

#include <boost/filesystem/path.hpp>
#include <optional>

#include "base/os/process.h"
#include "server/options.h"

namespace dowser::cli {

struct RunVerdict {
  bool had_requests = false;
  bool refused_a_query = false;

  void Add(const RunVerdict& other) {
    had_requests |= other.had_requests;
    refused_a_query |= other.refused_a_query;
  }
};

// The outer side. `folder` is private to this run.
void PassOnToInnerRuns(const server::ServerOptions& options, const boost::filesystem::path& folder,
                       os::Environment& environment);
RunVerdict VerdictOfInnerRuns(const boost::filesystem::path& folder);

// The inner side. Outside `exec` there is nobody to tell, and no such folder.
void TellOuterRun(const RunVerdict& verdict);
std::optional<boost::filesystem::path> WorkingFolderOfOuterRun();

}  // namespace dowser::cli
