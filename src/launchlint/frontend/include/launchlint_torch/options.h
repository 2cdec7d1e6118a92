/* Devices, and the options that say where a new tensor lives and what it holds. */
#pragma once
#pragma clang system_header

namespace c10 {
enum class DeviceType : int8_t {
    CPU = 0, CUDA = 1, HIP = 6, XLA = 9, XPU = 12, MPS = 13, Meta = 14, PrivateUse1 = 20,
    COMPILE_TIME_MAX_DEVICE_TYPES = 21,
};
constexpr DeviceType kCPU = DeviceType::CPU, kCUDA = DeviceType::CUDA, kHIP = DeviceType::HIP,
    kXLA = DeviceType::XLA, kMPS = DeviceType::MPS, kMeta = DeviceType::Meta,
    kPrivateUse1 = DeviceType::PrivateUse1;
using DeviceIndex = int8_t;
enum class Layout : int8_t { Strided, Sparse };
constexpr Layout kStrided = Layout::Strided, kSparse = Layout::Sparse;
enum class MemoryFormat : int8_t { Contiguous, Preserve, ChannelsLast, ChannelsLast3d };
#define LEGACY_CONTIGUOUS_MEMORY_FORMAT ::c10::MemoryFormat::Contiguous

/* Where a caller's tensor is. It is taken to be on the GPU until the program asks, which no proof
   may rest on, and from then on wherever the caller chose. `asked` then points back at this record. */
struct __Placement {
    int64_t device; /* 1 for the GPU, more for the CPU */
    const __Placement *asked;
    DeviceType known() const { return asked == this && device > 1 ? kCPU : kCUDA; }
    DeviceType ask() { asked = this; return known(); }
    void used_on_host() { if (asked != this && !__ll_certain(device <= 1)) asked = this, device = 2; }
};

/* All GPUs are taken as one. */
struct Device {
    using Type = DeviceType;
    DeviceType kind;
    bool callers = false;      /* whether this is the device of a caller's tensor, */
    __Placement *of = nullptr; /* which this record describes */
    int64_t source = 1;        /* as in __Placement, of the caller's tensor that it was taken from */
    Device(DeviceType kind, int = -1) : kind(kind) {}
    Device(const char *name) : kind(name[0] == 'c' && name[1] == 'p' ? kCPU : kCUDA) {}
    Device(const std::string &name) : Device(name.c_str()) {}
    DeviceType type() const { return callers ? of->ask() : kind; }
    DeviceIndex index() const { return kind == kCPU || source > 1 ? -1 : 0; }
    bool has_index() const { return kind != kCPU; }
    bool is_cuda() const { return type() == kCUDA; }
    bool is_cpu() const { return type() == kCPU; }
    std::string str() const { return __ll_unknown_text(); }
    bool operator==(const Device &other) const {
        return kind == kCPU || other.kind == kCPU ? type() == other.type()
                                                  : kind == other.kind && (source > 1) == (other.source > 1);
    }
    bool operator!=(const Device &other) const { return !(*this == other); }
};
std::ostream &operator<<(std::ostream &, Device);
inline std::string DeviceTypeName(DeviceType, bool = false) { return __ll_unknown_text(); }

/* What `dtype()` gives. It compares as its ScalarType. */
struct TypeMeta {
    ScalarType code;
    TypeMeta(ScalarType code = kFloat) : code(code) {}
    operator ScalarType() const { return code; }
    ScalarType toScalarType() const { return code; }
    size_t itemsize() const { return elementSize(code); }
    template <class T> static TypeMeta Make() { return CppTypeToScalarType<T>::value; }
};
inline ScalarType typeMetaToScalarType(TypeMeta type) { return type.code; }

/* Remembers which parts were given, as `new_zeros` and `zeros_like` inherit the others. */
struct TensorOptions {
    ScalarType code = kFloat;
    DeviceType kind = kCPU;
    bool typed = false, placed = false, pinned = false;
    MemoryFormat format = MemoryFormat::Preserve;
    int64_t source = 1; /* as in Device */
    TensorOptions() {}
    TensorOptions(ScalarType code) : code(code), typed(true) {}
    TensorOptions(TypeMeta type) : code(type.code), typed(true) {}
    TensorOptions(DeviceType kind) : kind(kind), placed(true) {}
    TensorOptions(Device device) : kind(device.kind), placed(true), source(device.source) {}
    TensorOptions(Layout) {}
    TensorOptions(MemoryFormat format) : format(format) {}
    TensorOptions merge_in(TensorOptions given) const {
        TensorOptions result = *this;
        if (given.typed) result.code = given.code, result.typed = true;
        if (given.placed) result.kind = given.kind, result.placed = true, result.source = given.source;
        if (given.pinned) result.pinned = true;
        if (given.format != MemoryFormat::Preserve) result.format = given.format;
        return result;
    }
    TypeMeta dtype() const { return code; }
    Device device() const {
        Device where = kind;
        where.source = source;
        return where;
    }
    TensorOptions dtype(ScalarType type) const { return merge_in(type); }
    template <class T> TensorOptions dtype() const { return dtype(CppTypeToScalarType<T>::value); }
    TensorOptions device(Device device, int = -1) const { return merge_in(device); }
    TensorOptions device_index(int) const { return merge_in(kCUDA); }
    TensorOptions layout(Layout) const { return *this; }
    TensorOptions memory_format(MemoryFormat format) const { return merge_in(format); }
    TensorOptions requires_grad(bool) const { return *this; }
    TensorOptions pinned_memory(bool on) const {
        TensorOptions result = *this;
        result.pinned = on;
        return result;
    }
};
/* An optional memory format. Without one, a copy keeps the order of its source's axes. */
struct __Format {
    MemoryFormat value = MemoryFormat::Preserve;
    __Format(MemoryFormat value) : value(value) {}
    template <class... A> __Format(const A &...) {}
};
inline TensorOptions dtype(ScalarType type) { return type; }
template <class T> TensorOptions dtype() { return TensorOptions().dtype<T>(); }
inline TensorOptions device(Device device) { return device; }
inline TensorOptions requires_grad(bool = true) { return {}; }

/* What the deprecated `type()` gives. */
struct DeprecatedTypeProperties : TensorOptions {
    Device where;
    DeprecatedTypeProperties(TensorOptions options, Device where) : TensorOptions(options), where(where) {}
    ScalarType scalarType() const { return code; }
    bool is_cuda() const { return where.is_cuda(); }
    bool operator==(const DeprecatedTypeProperties &o) const { return code == o.code && kind == o.kind; }
    bool operator!=(const DeprecatedTypeProperties &o) const { return !(*this == o); }
};
inline ScalarType __scalar_type(const DeprecatedTypeProperties &type) { return type.code; }
}  // namespace c10

namespace caffe2 { using c10::TypeMeta; }
