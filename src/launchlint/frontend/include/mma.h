#pragma once
#include <cuda_bf16.h>

__LL_BEGIN(nvcuda::wmma)
struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };
namespace precision { struct tf32; }
float __float_to_tf32(float);

template <class _Use, int _Rows, int _Columns, int _Inner, class _Tp, class _Layout = void> struct fragment {
  typedef std::conditional_t<__is_same(_Tp, precision::tf32), float, _Tp> element_type;
  static constexpr int __rows = __is_same(_Use, matrix_b) ? _Inner : _Rows;
  static constexpr int __columns = __is_same(_Use, matrix_a) ? _Inner : _Columns;
  static constexpr bool __half_operand = __is_same(_Tp, __half) && !__is_same(_Use, accumulator);
  static constexpr int num_elements = __half_operand ? 16 : __rows * __columns / 32;
  static constexpr layout_t __layout = __is_same(_Layout, col_major) ? mem_col_major : mem_row_major;
  element_type x[num_elements];

  /* The elements from the tile's first to its last, in a matrix with this stride. */
  static size_t __span(size_t stride, layout_t layout) {
    return layout == mem_row_major ? (__rows - 1) * stride + __columns : (__columns - 1) * stride + __rows;
  }
};

template <class _Fragment, class _Tp> void fill_fragment(_Fragment &tile, _Tp) { __ll_write(&tile, sizeof tile); }
template <class _Fragment, class _Tp>
void load_matrix_sync(_Fragment &tile, const _Tp *source, unsigned stride, layout_t layout = _Fragment::__layout) {
  __ll_aligned(source, 16), __ll_aligned(source + stride, 16);
  __ll_read(source, _Fragment::__span(stride, layout) * sizeof(_Tp));
  __ll_write(&tile, sizeof tile);
}
template <class _Fragment, class _Tp> void store_matrix_sync(_Tp *target, const _Fragment &, unsigned stride, layout_t layout) {
  __ll_aligned(target, 16), __ll_aligned(target + stride, 16);
  __ll_write(target, _Fragment::__span(stride, layout) * sizeof(_Tp));
}
template <class _Fragment, class... _Operands> void mma_sync(_Fragment &result, const _Operands &...) {
  __ll_write(&result, sizeof result);
}
__LL_END
