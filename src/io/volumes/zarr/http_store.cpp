// A store on a web server, through libcurl.
#include <curl/curl.h>

#include <chrono>
#include <cstdlib>
#include <mutex>
#include <thread>

#include "base/numbers.h"
#include "base/text.h"
#include "io/volumes/zarr/store.h"

namespace splinecast::io::zarr {
namespace {

constexpr int most_attempts = 4;
constexpr int most_silences = 2;
constexpr int most_redirects = 5;
constexpr std::chrono::milliseconds first_pause{200};  // it doubles with each attempt
constexpr std::chrono::milliseconds check_interval{50};

// How long a server may send nothing, or next to nothing.
long patience_seconds() {
  const char* text = std::getenv("SPLINECAST_HTTP_TIMEOUT");
  return static_cast<long>(std::clamp(parse_number(text ? text : "").value_or(15), 1.0, 3600.0));
}

// Empty where the URL has no such part, or is no URL.
std::string url_part(const std::string& url, CURLUPart which) {
  const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> parsed(curl_url(), curl_url_cleanup);
  char* text = nullptr;
  if (curl_url_set(parsed.get(), CURLUPART_URL, url.c_str(), 0) == CURLUE_OK)
    curl_url_get(parsed.get(), which, &text, 0);
  const std::unique_ptr<char, decltype(&curl_free)> owner(text, curl_free);
  return text ? text : "";
}

// A step from HTTP up to HTTPS stays on it.
bool is_same_server(const std::string& from, const std::string& to) {
  const auto same = [&](CURLUPart which) { return lowercase(url_part(from, which)) == lowercase(url_part(to, which)); };
  return same(CURLUPART_HOST) && same(CURLUPART_PORT) &&
         (same(CURLUPART_SCHEME) || url_part(to, CURLUPART_SCHEME) == "https");
}

std::string percent_encoded(std::string_view text, std::string_view kept) {
  std::string encoded;
  for (const char letter : text) {
    const bool plain =
        is_digit(letter) || ((letter | 32) >= 'a' && (letter | 32) <= 'z') || kept.find(letter) != kept.npos;
    encoded += plain ? std::string(1, letter) : fmt::format("%{:02X}", static_cast<uint8_t>(letter));
  }
  return encoded;
}

struct Answer {
  CURLcode code = CURLE_OK;
  long status = 0;
  std::string problem;  // why it is of no use
  std::string redirect;
  std::string bytes;
};

// One request at a time, over a connection that stays open between them.
class Connection {
 public:
  Connection() {
    if (!easy_ || !multi_) throw std::bad_alloc();
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_USERAGENT, "splinecast");
    set(CURLOPT_CONNECTTIMEOUT, patience_seconds());
    set(CURLOPT_LOW_SPEED_TIME, patience_seconds());
    set(CURLOPT_LOW_SPEED_LIMIT, 256L);  // bytes a second
    set(CURLOPT_WRITEFUNCTION, &Connection::receive);
    set(CURLOPT_WRITEDATA, this);
    if (const char* bundle = std::getenv("CURL_CA_BUNDLE")) set(CURLOPT_CAINFO, bundle);
  }
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection() { curl_multi_remove_handle(multi_.get(), easy_.get()); }

  // After an exception, the connection is fit only to be destroyed.
  Answer request(const std::string& url, Part part, const Progress& check) {
    const bool whole = part.kind == Part::Kind::whole;
    const std::string range = part.kind == Part::Kind::tail
                                  ? fmt::format("-{}", part.count)
                                  : fmt::format("{}-{}", part.offset, part.offset + part.count - 1);
    set(CURLOPT_URL, url.c_str());
    set(CURLOPT_RANGE, whole ? nullptr : range.c_str());
    set(CURLOPT_ACCEPT_ENCODING, whole ? "" : nullptr);
    part_ = part;
    answer_ = {};
    received_ = 0;
    curl_multi_add_handle(multi_.get(), easy_.get());
    for (int running = 1; curl_multi_perform(multi_.get(), &running) == CURLM_OK && running > 0;) {
      check(0);
      curl_multi_poll(multi_.get(), nullptr, 0, check_interval.count(), nullptr);
    }
    int queued = 0;
    const CURLMsg* done = curl_multi_info_read(multi_.get(), &queued);
    answer_.code = done ? done->data.result : CURLE_FAILED_INIT;
    curl_multi_remove_handle(multi_.get(), easy_.get());
    conclude();
    return std::move(answer_);
  }

 private:
  template <typename Value>
  void set(CURLoption option, Value value) {
    curl_easy_setopt(easy_.get(), option, value);
  }

  // A server that knows no ranges sends the whole file, of which only the part is kept.
  static size_t receive(char* data, size_t /*one*/, size_t count, void* self) noexcept {
    auto& [easy, multi, part, answer, received] = *static_cast<Connection*>(self);
    constexpr uint64_t longest_error_page = 1 << 16;
    curl_easy_getinfo(easy.get(), CURLINFO_RESPONSE_CODE, &answer.status);
    const uint64_t before = std::exchange(received, received + count);
    if (answer.status != 200 && answer.status != 206) return received > longest_error_page ? 0 : count;
    uint64_t first = answer.status == 200 ? part.offset : 0;
    if (answer.status == 200 && part.kind == Part::Kind::tail) {
      curl_off_t length = 0;
      curl_easy_getinfo(easy.get(), CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &length);
      if (std::cmp_less(length, part.count)) return 0;
      first = length - part.count;
    }
    if (received > first) {
      const uint64_t skipped = first - std::min(first, before);
      try {
        answer.bytes.append(data + skipped, std::min(count - skipped, part.count - answer.bytes.size()));
      } catch (const std::bad_alloc&) {
        return 0;
      }
    }
    return received > first + part.count ? 0 : count;
  }

  bool has_wanted_range() const {
    curl_header* header = nullptr;
    if (part_.kind == Part::Kind::whole ||
        curl_easy_header(easy_.get(), "Content-Range", 0, CURLH_HEADER, -1, &header) != CURLHE_OK)
      return false;
    const auto words = split_words(header->value, "-/");  // bytes FIRST-LAST/SIZE
    if (words.size() != 4 || received_ != part_.count) return false;
    if (part_.kind == Part::Kind::range) return words[1] == std::to_string(part_.offset);
    return words[3] == "*" || parse_integer(words[2]).value_or(-2) + 1 == parse_integer(words[3]);
  }

  void conclude() {
    const char* redirect = nullptr;
    curl_easy_getinfo(easy_.get(), CURLINFO_RESPONSE_CODE, &answer_.status);
    curl_easy_getinfo(easy_.get(), CURLINFO_REDIRECT_URL, &redirect);
    if (redirect) answer_.redirect = redirect;
    const bool whole = part_.kind == Part::Kind::whole;
    // `receive` stops a transfer that has given enough.
    if (answer_.code == CURLE_WRITE_ERROR && (!whole || received_ > part_.count)) answer_.code = CURLE_OK;
    if (answer_.status >= 300) {
      answer_.problem = fmt::format("the server answers with HTTP status {}", answer_.status);
    } else if (answer_.code == CURLE_OPERATION_TIMEDOUT) {
      answer_.problem = fmt::format("the request timed out after {} s", patience_seconds());
    } else if (answer_.code != CURLE_OK) {
      answer_.problem = fmt::format("the request failed: {}", curl_easy_strerror(answer_.code));
    } else if (whole && received_ > part_.count) {
      answer_.problem = fmt::format("the file should have at most {} bytes, and has more", part_.count);
    } else if (!whole && answer_.bytes.size() < part_.count) {
      answer_.problem = "the file is cut short";
    } else if (answer_.status != 200 && (answer_.status != 206 || !has_wanted_range())) {
      answer_.problem = "the server sends other bytes than those asked for";
    }
  }

  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> easy_{curl_easy_init(), curl_easy_cleanup};
  std::unique_ptr<CURLM, decltype(&curl_multi_cleanup)> multi_{curl_multi_init(), curl_multi_cleanup};
  Part part_;
  Answer answer_;
  uint64_t received_ = 0;
};

bool may_pass(const Answer& answer) {
  if (answer.status >= 300) return answer.status >= 500 || answer.status == 408 || answer.status == 429;
  return answer.code != CURLE_OK && answer.code != CURLE_PEER_FAILED_VERIFICATION;
}

class HttpStore : public Store {
 public:
  explicit HttpStore(const std::string& url) {
    static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
    if (started != CURLE_OK) fail("libcurl does not start: {}", curl_easy_strerror(started));
    const std::string plain = percent_encoded(url.substr(0, url.find('#')), "-._~:/?[]@!$&'()*+,;=%");
    const size_t query = std::min(plain.find('?'), plain.size());
    base_ = plain.substr(0, query);
    query_ = plain.substr(query);
    for (const std::string_view file : {"/zarr.json", "/.zattrs", "/.zarray", "/.zgroup", "/"}) {
      if (base_.ends_with(file)) base_.resize(base_.size() - file.size());
    }
    if (url_part(base_, CURLUPART_HOST).empty() || base_.find("://") == base_.npos) fail("not a valid URL");
  }

  bool is_remote() const override { return true; }

  std::optional<std::string> get(const std::string& key, Part part, const Progress& check) const override {
    std::string url = fmt::format("{}/{}{}", base_, percent_encoded(key, "-._~/"), query_);
    for (int attempts = 0, silences = 0, redirects = 0;;) {
      std::unique_ptr<Connection> connection = borrow();
      Answer answer = connection->request(url, part, check);
      give_back(std::move(connection));
      if (answer.problem.empty()) return std::move(answer.bytes);
      if (answer.status == 404) return std::nullopt;
      if (answer.status == 403) throw Forbidden(answer.problem);
      if (!answer.redirect.empty()) {
        if (!is_same_server(url, answer.redirect)) {
          fail("the server redirects to {}, which is not fetched; give that store's URL if you trust it",
               printable(answer.redirect));
        }
        if (++redirects > most_redirects) fail("the server redirects more than {} times", most_redirects);
        url = answer.redirect;
        continue;
      }
      if (!may_pass(answer)) fail("{}", answer.problem);
      silences += answer.code == CURLE_OPERATION_TIMEDOUT ? 1 : 0;
      if (++attempts == most_attempts || silences == most_silences) fail("{} ({} attempts)", answer.problem, attempts);
      for (auto left = first_pause * (1 << (attempts - 1)); left.count() > 0; left -= check_interval) {
        check(0);
        std::this_thread::sleep_for(check_interval);
      }
    }
  }

 private:
  std::unique_ptr<Connection> borrow() const {
    const std::scoped_lock lock(mutex_);
    if (idle_.empty()) return std::make_unique<Connection>();
    std::unique_ptr<Connection> connection = std::move(idle_.back());
    idle_.pop_back();
    return connection;
  }
  void give_back(std::unique_ptr<Connection> connection) const {
    const std::scoped_lock lock(mutex_);
    idle_.push_back(std::move(connection));
  }

  std::string base_;
  std::string query_;  // such as a signature; it goes with every request
  mutable std::mutex mutex_;
  mutable std::vector<std::unique_ptr<Connection>> idle_;
};

}  // namespace

std::unique_ptr<Store> http_store(const std::string& url) { return std::make_unique<HttpStore>(url); }

}  // namespace splinecast::io::zarr
