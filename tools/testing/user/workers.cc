// SPDX-License-Identifier: GPL-2.0-only
// A busy C++ program: threads that allocate, format, lock and throw.

#include <map>
#include <mutex>
#include <sstream>
#include <stdexcept>
#include <thread>

static std::mutex lock;
static std::map<std::string, double> results;

static void work()
{
	for (unsigned int round = 0;; round++) {
		std::ostringstream key;

		key << round % 500 / 7.0;
		try {
			std::lock_guard<std::mutex> guard(lock);

			results[key.str()] += std::stod(round % 8 ? key.str() : "none");
		} catch (const std::invalid_argument &) {
			std::this_thread::yield();
		}
	}
}

int main()
{
	std::thread first(work), second(work);

	work();
}
