/* Where bytes come from. An *address* is an absolute path, or a URI that has a scheme. */
#pragma once

#include <headway/content.h>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <thread>

std::string address_of_path(const char *path);

/** The address that a URI means in the file at `base`. */
std::string resolve(const std::string &uri, const std::string &base);

/** For messages. It lives as long as `address`. */
const char *label_of(const std::string &address);

struct Read {
    std::string address;
    hw_suspension suspension = {};
    std::string bytes, error; /* one of them, once the load has been resumed */
};

/** Stands in for a network: one thread serves any number of reads, each after a delay. */
class Storage {
  public:
    std::atomic<int> delay_ms = 0;

    /** Resumes the read's load when it is done. Letting go of the read cancels it. */
    void start(const std::shared_ptr<Read> &read);

    /** No load is resumed after this, which must come before the engine closes. */
    void stop();

  private:
    using Clock = std::chrono::steady_clock;
    void serve(const std::stop_token &stopping);

    std::mutex mutex;
    std::condition_variable_any changed;
    std::multimap<Clock::time_point, std::weak_ptr<Read>> due;
    std::jthread thread{[this](const std::stop_token &stopping) { serve(stopping); }};
};
