#include "web/transport/server.h"

#include <algorithm>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>
#include <list>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_format.h"
#include "base/limits.h"
#include "base/os/open_files.h"
#include "base/status_macros.h"
#include "web/transport/addresses.h"
#include "web/transport/session.h"

namespace dowser::web {
namespace {

namespace asio = boost::asio;
using Tcp = asio::ip::tcp;
using Executor = asio::io_context::executor_type;
using Socket = asio::basic_stream_socket<Tcp, Executor>;
using Acceptor = asio::basic_socket_acceptor<Tcp, Executor>;
using SocketError = boost::system::error_code;

constexpr std::string_view kHttp2Preface = "PRI * HTTP/2.0";
constexpr std::string_view kTooManyConnections =
    "HTTP/1.1 503 Service Unavailable\r\nConnection: close\r\n\r\nDowser has too many open "
    "connections.\n";
constexpr size_t kSmallBuffer = 4 << 10;
constexpr size_t kLargeBuffer = 4 * limits::kHeaderBytes;
constexpr auto kAcceptPause = std::chrono::milliseconds(50);

class Connection;
using Connections = absl::flat_hash_set<std::shared_ptr<Connection>>;

// Moves bytes between a socket and its session. It reads whenever it has room, so that it notices
// a client that leaves while its request is parked.
class Connection : public Channel, public std::enable_shared_from_this<Connection> {
 public:
  Connection(Socket socket, const Site& site, Connections& all)
      : socket_(std::move(socket)), site_(site), all_(all) {}

  void Start() {
    SocketError ignored;
    socket_.set_option(Tcp::no_delay(true), ignored);
    socket_.non_blocking(true, ignored);
    os::CloseOnExec(socket_.native_handle());
    over_limit_ = all_.size() >= limits::kConnections;
    all_.insert(shared_from_this());
    if (over_limit_) {
      Work();
    } else {
      Read();
    }
  }

  void Close() {
    SocketError ignored;
    socket_.close(ignored);
    session_.reset();
    all_.erase(shared_from_this());
  }

  std::string& output() override { return output_; }
  bool congested() const override {
    return output_.size() + sending_.size() >= limits::kUnsentBytes;
  }
  void Finish() override { finishing_ = true; }

  void Wake() override {
    if (std::exchange(awake_, true)) return;
    asio::post(socket_.get_executor(), [self = shared_from_this()] { self->Work(); });
  }

 private:
  void Read() {
    if (reading_ || client_done_) return;
    if (begin_ > 0) {
      std::copy(input_.begin() + begin_, input_.begin() + end_, input_.begin());
      end_ -= std::exchange(begin_, 0);
    }
    if (std::exchange(filled_, false) && input_.size() < kLargeBuffer)
      input_.resize(input_.size() * 4);
    if (end_ == input_.size()) return;
    reading_ = true;
    socket_.async_read_some(asio::buffer(&input_[end_], input_.size() - end_),
                            [self = shared_from_this()](const SocketError& error, size_t size) {
                              self->reading_ = false;
                              self->end_ += size;
                              self->filled_ = self->end_ == self->input_.size();
                              self->client_done_ = error.failed();
                              self->Work();
                            });
  }

  void Work() {
    if (!socket_.is_open()) return;
    awake_ = true;
    bool held_back = true;
    while (held_back) {
      const std::string_view input(input_.data() + begin_, end_ - begin_);
      if (!session_ && !finishing_) ChooseProtocol(input);
      if (session_) begin_ += finishing_ ? input.size() : session_->Work(input);
      held_back = congested();
      if (!Write()) return Close();
      held_back &= !congested();
    }
    awake_ = false;
    if (sending_.empty() && client_done_) return Close();
    if (sending_.empty() && finishing_) {
      // Closing with input unread would reset the connection, and the client might lose the answer.
      SocketError ignored;
      socket_.shutdown(Socket::shutdown_send, ignored);
      begin_ = end_;
    }
    Read();
  }

  void ChooseProtocol(std::string_view input) {
    if (over_limit_) {
      output_ = kTooManyConnections;
      finishing_ = true;
    } else if (input.starts_with(kHttp2Preface)) {
      session_ = StartHttp2(*this, site_);
    } else if (!kHttp2Preface.starts_with(input)) {
      session_ = StartHttp1(*this, site_);
    }
  }

  // False if the connection is broken.
  bool Write() {
    if (output_.empty() || !sending_.empty()) return true;
    SocketError error;
    const size_t sent = socket_.write_some(asio::buffer(output_), error);
    if (error && error != asio::error::would_block) return false;
    if (sent == output_.size()) {
      output_.clear();
      if (output_.capacity() > kLargeBuffer) output_.shrink_to_fit();
      return true;
    }
    sending_ = std::exchange(output_, {});
    asio::async_write(socket_, asio::buffer(sending_) + sent,
                      [self = shared_from_this()](const SocketError& failure, size_t) {
                        self->sending_ = std::string();
                        if (failure && self->socket_.is_open()) self->Close();
                        self->Work();
                      });
    return true;
  }

  Socket socket_;
  const Site& site_;
  Connections& all_;
  std::unique_ptr<Session> session_;
  std::vector<char> input_ = std::vector<char>(kSmallBuffer);
  size_t begin_ = 0;  // The unused input.
  size_t end_ = 0;
  std::string output_;
  std::string sending_;  // Output that the socket is taking in its own time.
  bool over_limit_ = false;
  bool reading_ = false;
  bool filled_ = false;
  bool awake_ = false;
  bool finishing_ = false;
  bool client_done_ = false;
};

SocketError Bind(Acceptor& acceptor, const Tcp::endpoint& endpoint) {
  SocketError error;
  acceptor.open(endpoint.protocol(), error);
  if (error) return error;
  os::CloseOnExec(acceptor.native_handle());
  acceptor.set_option(Acceptor::reuse_address(true), error);
  if (!error) acceptor.bind(endpoint, error);
  if (!error) acceptor.listen(Acceptor::max_listen_connections, error);
  return error;
}

}  // namespace

struct Server::State : std::enable_shared_from_this<State> {
  struct Listener {
    explicit Listener(asio::io_context& context) : acceptor(context), pause(context) {}
    Acceptor acceptor;
    asio::steady_timer pause;
  };

  void Accept(Listener& listener) {
    listener.acceptor.async_accept(
        [this, alive = shared_from_this(), &listener](const SocketError& error, Socket socket) {
          if (!listener.acceptor.is_open()) return;
          if (!error) {
            std::make_shared<Connection>(std::move(socket), site, connections)->Start();
            return Accept(listener);
          }
          // Out of descriptors, most likely: trying again at once would spin.
          listener.pause.expires_after(kAcceptPause);
          listener.pause.async_wait([this, alive, &listener](const SocketError& cancelled) {
            if (!cancelled) Accept(listener);
          });
        });
  }

  Site site;
  std::list<Listener> listeners;
  Connections connections;
  uint16_t port = 0;
  bool loopback_only = true;
};

absl::StatusOr<std::unique_ptr<Server>> Server::Listen(EventLoop& loop, const std::string& host,
                                                       uint16_t port, Site site) {
  ASSIGN_OR_RETURN(const std::vector<asio::ip::address> addresses, AddressesOf(host));
  auto state = std::make_shared<State>();
  state->site = std::move(site);
  for (const asio::ip::address& address : addresses) {
    Acceptor& acceptor = state->listeners.emplace_back(loop.context()).acceptor;
    if (const SocketError error = Bind(acceptor, {address, port})) {
      state->listeners.pop_back();
      const bool taken = error == asio::error::address_in_use;
      if (!taken && !state->listeners.empty()) continue;  // A machine may lack IPv6.
      return absl::UnavailableError(absl::StrFormat(
          "cannot listen on %s port %d: %s", host, port,
          taken ? "the port is already in use. Choose another with --port; 0 picks a free one."
                : error.message()));
    }
    port = acceptor.local_endpoint().port();
    state->loopback_only &= address.is_loopback();
  }
  state->port = port;
  for (State::Listener& listener : state->listeners) state->Accept(listener);
  return std::unique_ptr<Server>(new Server(std::move(state)));
}

Server::Server(std::shared_ptr<State> state) : state_(std::move(state)) {}

Server::~Server() { Close(); }

void Server::Close() {
  SocketError ignored;
  for (State::Listener& listener : state_->listeners) listener.acceptor.close(ignored);
  for (const std::shared_ptr<Connection>& connection : Connections(state_->connections))
    connection->Close();
}

uint16_t Server::port() const { return state_->port; }
bool Server::loopback_only() const { return state_->loopback_only; }

}  // namespace dowser::web
