/* The cuda:: namespace. */
#pragma once
#include <ll/traits.hpp>

namespace cuda {
namespace std { using namespace ::std; }
enum thread_scope { thread_scope_system, thread_scope_device, thread_scope_block, thread_scope_thread = 10 };
template <class _Tp, class _Up> __LL_ANYWHERE constexpr auto ceil_div(_Tp count, _Up step) { return (count + step - 1) / step; }
template <class _Tp, class _Up> __LL_ANYWHERE constexpr auto round_up(_Tp count, _Up step) { return cuda::ceil_div(count, step) * step; }
}
