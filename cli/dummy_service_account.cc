#include "cli/dummy_service_account.h"

#include "absl/strings/str_format.h"
#include "base/json_text.h"
#include "web/router.h"

namespace dowser::cli {
namespace {

// Clients refuse an account without a well-formed RSA key. This one was made for the purpose, and
// is no secret: no account has it.
constexpr char kDummyRsaKey[] =
    "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQDTWk+R+krGwwPJ\n"
    "quRdADf6V4jvVmIyq9qwmkqG+HF6G1J/4gQsJmZq8UoPN82fVCNiMgm932ddxlLV\n"
    "zNEcsKAY+LP6mxUQ8ZXPYoWRXpXzhs8FN/0fDTjowagH3L2MqOGBlBRMBvG68U4A\n"
    "UUl5k9ZCKohjDjWIwm/7hctBzda5JnALTPYmo36+2t2k97m8l/ILJfULB3J+cWIC\n"
    "o8UKNjPXH9hCtKBi9pK2aWvdc6P0k4SnB+tG2hh+BKHoONHa+JIRBPmINK44WfrY\n"
    "Q70I8dC+qt2d1qnbR99iSJhGXk4ZpHg3PU6HWnxAHnYaLSw5xdq89CPdrOPg9TC6\n"
    "nXYsQ7pFAgMBAAECggEAG+xSF+y0BWeNcA7qZdkaDDKVbl2A0sX+uhdgYk2fnGzQ\n"
    "rQGc4IJgRJ/FU5ZhTbwNgrMus025N9v0ZLfPJtW1CSeOi70Cfv8T9lbDY83VzNtS\n"
    "LZPUls4l5yZyvzssNdG4HWkFd3fxZuvrjMIwjWX5SDubUk71xrA9oELwdCywQjyy\n"
    "2Q7ORB3aoxUjOZTgLeROo2wKHYVhjoiDVNe3LrGr/miBhugUzWLUhVPu5SIZtti/\n"
    "iJ/etJBKOaeARkDQEIr7TBlLQbl7g3PHWRxKbjYnrBijdyBAT9ju+iCbxBIoVB8e\n"
    "nvAmvTg68usez2rNGfTvTKCQSFk9n3pRLEvkoHEXMQKBgQDpxYl+IdsXaqhpfzQa\n"
    "vFoWPK/iSbDFQfXPJXcjoGUdM/dE6bMeYQrY21Sr4M5ThXQTW9CyR/2AS3nVVN0k\n"
    "BuvrNxSl++PfM2LT1ighHbQDAB6sXjcjBi5x0ZfsaWUhsSjFNJIrj2orf0JV2WN9\n"
    "sMtqXWYrg53lth9iY4gznx23CQKBgQDncw37LVvq07VhCoudYbUZRKHvDVbDWroc\n"
    "Rxgj6/jVtRNg4Wv0iJs0cqd3WvKa5f7ODBCdMqHpX5g1pZVLXKjERHaqS47vbQ9Q\n"
    "X/J+8aAOVt03kWHlxFe+hBejo3CFWaR2zAHR3zUYtLxSFgRPrb4wpCcJosqA2BDn\n"
    "liGbLmlcXQKBgQDmWOgnKjMZetZhxZ7Q7WGTYc8pmdUeOeV9bPxdVZHs2aS/+cuu\n"
    "lo66qjxfdI+6CtkarjERSxCGl1iAljOlaVCUIF0vROn/qEGsXOyD3SHghwCydc+8\n"
    "qj2fl5gsspmdPlTfJPMXCyThoW766s83Lbrynv+qxvESRYfdShgOTa5ZCQKBgGeU\n"
    "1EL/L83OZbRCVe1fVv8x+g7UN2pCZlxVbPZWmwx5d2y6NehAYsV8Mnp2F3E/UWPB\n"
    "foX7rP6Wq7YGnuQVWepMgZcBLbz1YA8mgY5ScME6GtLNm7SKxIIc979iW+8yCSqp\n"
    "bn8Ql+Cwsj9CXzeRmDaIoHfthRdYm2gphmy+vqR5AoGAIkSpOlRmRtsQLs1vyR/l\n"
    "FNYg0O4Da919a4VRYURpLj3GWhZa8MF4GnBvpwVzYoH4CSRba64RbE1AP9bH7tz6\n"
    "fOJ5jW4sW1CeHj/ndq9Wh9EpMlqwLjgTDOX1mMFQKRxA7cthZ+isnNIlD/Dn98I2\n"
    "qTlFvDmqk4HP/YpBCjpNZCg=\n";

}  // namespace

std::string DummyServiceAccount(const std::string& url, const std::string& project) {
  const std::string key = absl::StrFormat("-----BEGIN %1$s-----\n%2$s-----END %1$s-----\n",
                                          "PRIVATE KEY", kDummyRsaKey);
  return JsonText::Object({{"type", "service_account"},
                           {"project_id", project},
                           {"client_id", "dowser"},
                           {"client_email", "dowser@dowser.invalid"},
                           {"private_key_id", "dowser"},
                           {"private_key", key},
                           {"token_uri", url + std::string(web::kTokenPath)}})
      .Pretty();
}

}  // namespace dowser::cli
