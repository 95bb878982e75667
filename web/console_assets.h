#pragma once

// The bundled files of web/console/. cmake/console.cmake generates their definitions.

#include <string_view>

namespace dowser::web::assets {

extern const std::string_view kPage;
extern const std::string_view kScript;
extern const std::string_view kStyle;
extern const std::string_view kIcon;

}  // namespace dowser::web::assets
