// Calls LEETCODE_METHOD of LeetCode's `class Solution`: harness N OUT.

#include <algorithm>
#include <array>
#include <bit>
#include <bitset>
#include <cassert>
#include <cctype>
#include <cfloat>
#include <chrono>
#include <climits>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <fstream>
#include <functional>
#include <iomanip>
#include <iostream>
#include <iterator>
#include <limits>
#include <list>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <queue>
#include <random>
#include <set>
#include <sstream>
#include <stack>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>
#if __has_include(<ranges>)
#include <ranges>
#include <span>
#endif
#if __has_include(<bits/stdc++.h>)
#include <bits/stdc++.h>
#endif

// This comes before the solution, so that its macros cannot change it.
namespace leetcode_harness {

void write_json(std::ostream& out, long long count) { out << count; }

void write_json(std::ostream& out, const std::string& row) { out << std::quoted(row); }

template <class Item>
void write_json(std::ostream& out, const std::vector<Item>& items) {
    out << '[';
    for (const Item& item : items) {
        out << (&item == items.data() ? "" : ",");
        write_json(out, item);
    }
    out << ']';
}

template <class Class>
int call(char** arguments) {
    auto solve = [&] { return (new Class())->LEETCODE_METHOD(std::atoi(arguments[1])); };
    if constexpr (std::is_void_v<decltype(solve())>) {
        solve();
        std::ofstream(arguments[2]) << "null";
    } else {
        auto result = solve();
        std::ofstream out(arguments[2]);
        write_json(out, result);
    }
    return 0;
}

}  // namespace leetcode_harness

using namespace std;

// The solution may have kept a `main` for its own tests.
#define main main_of_the_solution
#include "solution.cpp"
#undef main

signed main(signed, char** arguments) { return leetcode_harness::call<Solution>(arguments); }
