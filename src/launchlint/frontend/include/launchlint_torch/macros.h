/* Checks and dispatch. A check's message is never evaluated. */
#pragma once
#pragma clang system_header

#define TORCH_VERSION_MAJOR 2
#define TORCH_VERSION_MINOR 5
#define TORCH_API
#define TORCH_CUDA_CPP_API
#define TORCH_CUDA_CU_API
#define C10_API
#define C10_EXPORT
#define C10_UNUSED
#define C10_RESTRICT __restrict__
#define C10_ALWAYS_INLINE inline
#define C10_LIKELY(condition) (condition)
#define C10_UNLIKELY(condition) (condition)
#define C10_WARP_SIZE 32
#define C10_HOST_DEVICE __LL_ANYWHERE
#ifdef __CUDA__
#define C10_HOST __host__
#define C10_DEVICE __device__
#else
#define C10_HOST
#define C10_DEVICE
#endif
#define C10_LAUNCH_BOUNDS_0
#define C10_LAUNCH_BOUNDS_1(threads) __launch_bounds__(threads)
#define C10_LAUNCH_BOUNDS_2(threads, blocks) __launch_bounds__(threads, blocks)
#define CUDA_KERNEL_ASSERT(condition) assert(condition)

namespace c10 {
struct Error : std::exception {};
template <bool fatal> void __end_if() { if (fatal) throw Error(); }
/* Takes any argument, a braced list too, that an unmodelled operation ignores. */
struct __Ignored { template <class... A> __Ignored(const A &...) {} };
template <class... A> std::string str(const A &...) { return __ll_unknown_text(); }
}

/* A braced `if`, as in PyTorch: callers may leave out the semicolon. */
#define TORCH_CHECK(condition, ...) if (!(condition)) { throw ::c10::Error(); }
#define AT_ERROR(...) do { throw ::c10::Error(); } while (0)
#define C10_THROW_ERROR(...) throw ::c10::Error()
#ifndef LOG
#define LOG(severity) (::c10::__end_if<#severity[0] == 'F'>(), std::cerr) /* FATAL */
#endif
#define LOG_IF(severity, condition) if (condition) LOG(severity)
#define TORCH_WARN(...) ;
#define TORCH_WARN_ONCE(...) ;
#define TORCH_INTERNAL_ASSERT_DEBUG_ONLY(...) ;
#define TORCH_CHECK_ARG TORCH_CHECK
#define TORCH_CHECK_INDEX TORCH_CHECK
#define TORCH_CHECK_TYPE TORCH_CHECK
#define TORCH_CHECK_VALUE TORCH_CHECK
#define TORCH_CHECK_NOT_IMPLEMENTED TORCH_CHECK
#define TORCH_INTERNAL_ASSERT TORCH_CHECK
#define STD_TORCH_CHECK TORCH_CHECK
#define AT_CHECK TORCH_CHECK
#define AT_ASSERT(...) do { TORCH_CHECK(__VA_ARGS__) } while (0)
#define AT_ASSERTM AT_ASSERT
#define TORCH_CHECK_EQ(a, b) AT_ASSERT((a) == (b))
#define TORCH_CHECK_NE(a, b) AT_ASSERT((a) != (b))
#define TORCH_CHECK_LT(a, b) AT_ASSERT((a) < (b))
#define TORCH_CHECK_LE(a, b) AT_ASSERT((a) <= (b))
#define TORCH_CHECK_GT(a, b) AT_ASSERT((a) > (b))
#define TORCH_CHECK_GE(a, b) AT_ASSERT((a) >= (b))
#define C10_CUDA_CHECK(status) AT_ASSERT((status) == cudaSuccess)
#define AT_CUDA_CHECK C10_CUDA_CHECK
#define THCudaCheck C10_CUDA_CHECK
#define C10_CUDA_KERNEL_LAUNCH_CHECK() C10_CUDA_CHECK(cudaGetLastError())

#define AT_DISPATCH_SWITCH(type, name, ...) \
    [&] { switch (::c10::__scalar_type(type)) { __VA_ARGS__ default: throw ::c10::Error(); } }()
#define AT_PRIVATE_CASE_TYPE_USING_HINT(code, alias, ...) \
    case code: { using alias = typename ::c10::__CppType<code>::type; return __VA_ARGS__(); }
#define AT_DISPATCH_CASE(code, ...) AT_PRIVATE_CASE_TYPE_USING_HINT(code, scalar_t, __VA_ARGS__)
#define AT_DISPATCH_CASE_FLOATING_TYPES(...) \
    AT_DISPATCH_CASE(::c10::kFloat, __VA_ARGS__) AT_DISPATCH_CASE(::c10::kDouble, __VA_ARGS__)
#define AT_DISPATCH_CASE_REDUCED_FLOATING_TYPES(...) \
    AT_DISPATCH_CASE(::c10::kHalf, __VA_ARGS__) AT_DISPATCH_CASE(::c10::kBFloat16, __VA_ARGS__)
#define AT_DISPATCH_CASE_COMPLEX_TYPES(...)             \
    AT_DISPATCH_CASE(::c10::kComplexFloat, __VA_ARGS__) \
    AT_DISPATCH_CASE(::c10::kComplexDouble, __VA_ARGS__)
#define AT_DISPATCH_CASE_INTEGRAL_TYPES(...)                                               \
    AT_DISPATCH_CASE(::c10::kByte, __VA_ARGS__) AT_DISPATCH_CASE(::c10::kChar, __VA_ARGS__) \
    AT_DISPATCH_CASE(::c10::kShort, __VA_ARGS__) AT_DISPATCH_CASE(::c10::kInt, __VA_ARGS__) \
    AT_DISPATCH_CASE(::c10::kLong, __VA_ARGS__)
#define AT_DISPATCH_CASE_ALL_TYPES(...) \
    AT_DISPATCH_CASE_FLOATING_TYPES(__VA_ARGS__) AT_DISPATCH_CASE_INTEGRAL_TYPES(__VA_ARGS__)
#define AT_DISPATCH_CASE_FLOATING_AND_COMPLEX_TYPES(...) \
    AT_DISPATCH_CASE_FLOATING_TYPES(__VA_ARGS__) AT_DISPATCH_CASE_COMPLEX_TYPES(__VA_ARGS__)
#define AT_DISPATCH_CASE_ALL_TYPES_AND_COMPLEX(...) \
    AT_DISPATCH_CASE_ALL_TYPES(__VA_ARGS__) AT_DISPATCH_CASE_COMPLEX_TYPES(__VA_ARGS__)
#define AT_DISPATCH_INDEX_TYPES(type, name, ...)                                          \
    AT_DISPATCH_SWITCH(type, name, AT_PRIVATE_CASE_TYPE_USING_HINT(::c10::kInt, index_t, __VA_ARGS__) \
                       AT_PRIVATE_CASE_TYPE_USING_HINT(::c10::kLong, index_t, __VA_ARGS__))

/* The second form lists its types, up to 16 of them. */
#define AT_WRAP(...) __VA_ARGS__
#define AT_EXPAND(...) __VA_ARGS__
#define AT_FLOATING_TYPES ::c10::kDouble, ::c10::kFloat
#define AT_INTEGRAL_TYPES ::c10::kByte, ::c10::kChar, ::c10::kInt, ::c10::kLong, ::c10::kShort
#define AT_BAREBONES_UNSIGNED_TYPES ::c10::kUInt16, ::c10::kUInt32, ::c10::kUInt64
#define AT_COMPLEX_TYPES ::c10::kComplexDouble, ::c10::kComplexFloat
#define AT_INTEGRAL_TYPES_V2 AT_INTEGRAL_TYPES, AT_BAREBONES_UNSIGNED_TYPES
#define AT_ALL_TYPES AT_INTEGRAL_TYPES, AT_FLOATING_TYPES
#define AT_ALL_TYPES_AND_COMPLEX AT_ALL_TYPES, AT_COMPLEX_TYPES
#define __LL_RESCAN4(...) __LL_RESCAN(__LL_RESCAN(__LL_RESCAN(__LL_RESCAN(__VA_ARGS__))))
#define __LL_RESCAN(...) __VA_ARGS__
#define __LL_CALL_LATER ()
#define __LL_MORE_CASES() __LL_CASES
#define __LL_CASES(body, code, ...) \
    AT_DISPATCH_CASE(code, AT_WRAP body) __VA_OPT__(__LL_MORE_CASES __LL_CALL_LATER(body, __VA_ARGS__))
#define AT_DISPATCH_V2(type, name, body, ...) \
    AT_DISPATCH_SWITCH(type, name, __LL_RESCAN4(__LL_RESCAN4(__LL_RESCAN4(__LL_RESCAN4(__LL_CASES((body), __VA_ARGS__))))))

/* A family of types, and up to three more. */
#define __LL_DISPATCH(family, type, name, ...) \
    AT_DISPATCH_SWITCH(type, name, AT_DISPATCH_CASE_##family(__VA_ARGS__))
#define __LL_DISPATCH_AND(family, a, type, name, ...) \
    AT_DISPATCH_SWITCH(type, name, AT_DISPATCH_CASE_##family(__VA_ARGS__) AT_DISPATCH_CASE(a, __VA_ARGS__))
#define __LL_DISPATCH_AND2(family, a, b, type, name, ...)                 \
    AT_DISPATCH_SWITCH(type, name, AT_DISPATCH_CASE_##family(__VA_ARGS__) \
                       AT_DISPATCH_CASE(a, __VA_ARGS__) AT_DISPATCH_CASE(b, __VA_ARGS__))
#define __LL_DISPATCH_AND3(family, a, b, c, type, name, ...)                               \
    AT_DISPATCH_SWITCH(type, name, AT_DISPATCH_CASE_##family(__VA_ARGS__)                  \
                       AT_DISPATCH_CASE(a, __VA_ARGS__) AT_DISPATCH_CASE(b, __VA_ARGS__)   \
                       AT_DISPATCH_CASE(c, __VA_ARGS__))
#define AT_DISPATCH_FLOATING_TYPES_AND_HALF(...) __LL_DISPATCH_AND(FLOATING_TYPES, ::c10::kHalf, __VA_ARGS__)
#define AT_DISPATCH_REDUCED_FLOATING_TYPES(...) __LL_DISPATCH(REDUCED_FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_COMPLEX_TYPES(...) __LL_DISPATCH(COMPLEX_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES(...) __LL_DISPATCH(FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND(...) __LL_DISPATCH_AND(FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND2(...) __LL_DISPATCH_AND2(FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND3(...) __LL_DISPATCH_AND3(FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_INTEGRAL_TYPES(...) __LL_DISPATCH(INTEGRAL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_INTEGRAL_TYPES_AND(...) __LL_DISPATCH_AND(INTEGRAL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_INTEGRAL_TYPES_AND2(...) __LL_DISPATCH_AND2(INTEGRAL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_INTEGRAL_TYPES_AND3(...) __LL_DISPATCH_AND3(INTEGRAL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES(...) __LL_DISPATCH(ALL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND(...) __LL_DISPATCH_AND(ALL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND2(...) __LL_DISPATCH_AND2(ALL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND3(...) __LL_DISPATCH_AND3(ALL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES(...) __LL_DISPATCH(FLOATING_AND_COMPLEX_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES_AND1(...) __LL_DISPATCH_AND(FLOATING_AND_COMPLEX_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES_AND2(...) __LL_DISPATCH_AND2(FLOATING_AND_COMPLEX_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES_AND3(...) __LL_DISPATCH_AND3(FLOATING_AND_COMPLEX_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX(...) __LL_DISPATCH(ALL_TYPES_AND_COMPLEX, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND(...) __LL_DISPATCH_AND(ALL_TYPES_AND_COMPLEX, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND2(...) __LL_DISPATCH_AND2(ALL_TYPES_AND_COMPLEX, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND3(...) __LL_DISPATCH_AND3(ALL_TYPES_AND_COMPLEX, __VA_ARGS__)
