#pragma once
#include <cuda_runtime.h>

#define NVJPEG_MAX_COMPONENT 4
#define NVJPEG_FLAGS_DEFAULT 0
#define __LL_JPEG_HANDLE(name) typedef struct nvjpeg##name *nvjpeg##name##_t;
__LL_JPEG_HANDLE(Handle) __LL_JPEG_HANDLE(JpegState) __LL_JPEG_HANDLE(JpegStream) __LL_JPEG_HANDLE(JpegDecoder)
__LL_JPEG_HANDLE(BufferPinned) __LL_JPEG_HANDLE(BufferDevice) __LL_JPEG_HANDLE(DecodeParams)
__LL_JPEG_HANDLE(EncoderState) __LL_JPEG_HANDLE(EncoderParams)
__LL_ENUM(nvjpegStatus_t, NVJPEG_STATUS_SUCCESS, NVJPEG_STATUS_NOT_INITIALIZED, NVJPEG_STATUS_INVALID_PARAMETER,
          NVJPEG_STATUS_BAD_JPEG, NVJPEG_STATUS_JPEG_NOT_SUPPORTED, NVJPEG_STATUS_ALLOCATOR_FAILURE,
          NVJPEG_STATUS_EXECUTION_FAILED, NVJPEG_STATUS_ARCH_MISMATCH, NVJPEG_STATUS_INTERNAL_ERROR)
__LL_ENUM(nvjpegChromaSubsampling_t, NVJPEG_CSS_UNKNOWN = -1, NVJPEG_CSS_444, NVJPEG_CSS_422, NVJPEG_CSS_420, NVJPEG_CSS_440,
          NVJPEG_CSS_411, NVJPEG_CSS_410, NVJPEG_CSS_GRAY)
__LL_ENUM(nvjpegOutputFormat_t, NVJPEG_OUTPUT_UNCHANGED, NVJPEG_OUTPUT_YUV, NVJPEG_OUTPUT_Y, NVJPEG_OUTPUT_RGB,
          NVJPEG_OUTPUT_BGR, NVJPEG_OUTPUT_RGBI, NVJPEG_OUTPUT_BGRI)
__LL_ENUM(nvjpegInputFormat_t, NVJPEG_INPUT_RGB = 3, NVJPEG_INPUT_BGR, NVJPEG_INPUT_RGBI, NVJPEG_INPUT_BGRI)
__LL_ENUM(nvjpegBackend_t, NVJPEG_BACKEND_DEFAULT, NVJPEG_BACKEND_HYBRID, NVJPEG_BACKEND_GPU_HYBRID, NVJPEG_BACKEND_HARDWARE)

typedef struct { unsigned char *channel[NVJPEG_MAX_COMPONENT]; size_t pitch[NVJPEG_MAX_COMPONENT]; } nvjpegImage_t;
typedef struct { int (*dev_malloc)(void **, size_t), (*dev_free)(void *); } nvjpegDevAllocator_t;
typedef struct { int (*pinned_malloc)(void **, size_t, unsigned), (*pinned_free)(void *); } nvjpegPinnedAllocator_t;

#define __LL_DECODING nvjpegHandle_t, nvjpegJpegDecoder_t, nvjpegJpegState_t
#define __LL_ENCODING nvjpegHandle_t, nvjpegEncoderState_t, nvjpegEncoderParams_t, const nvjpegImage_t *

__LL_BEGIN_C
nvjpegStatus_t nvjpegCreateSimple(nvjpegHandle_t *), nvjpegCreate(nvjpegBackend_t, nvjpegDevAllocator_t *, nvjpegHandle_t *),
    nvjpegCreateEx(nvjpegBackend_t, nvjpegDevAllocator_t *, nvjpegPinnedAllocator_t *, unsigned, nvjpegHandle_t *),
    nvjpegDestroy(nvjpegHandle_t), nvjpegJpegStateCreate(nvjpegHandle_t, nvjpegJpegState_t *), nvjpegJpegStateDestroy(nvjpegJpegState_t),
    nvjpegGetImageInfo(nvjpegHandle_t, const unsigned char *, size_t, int *, nvjpegChromaSubsampling_t *, int *, int *),
    nvjpegDecode(nvjpegHandle_t, nvjpegJpegState_t, const unsigned char *, size_t, nvjpegOutputFormat_t, nvjpegImage_t *, cudaStream_t),
    nvjpegDecodeBatchedInitialize(nvjpegHandle_t, nvjpegJpegState_t, int, int, nvjpegOutputFormat_t),
    nvjpegDecodeBatched(nvjpegHandle_t, nvjpegJpegState_t, const unsigned char *const *, const size_t *, nvjpegImage_t *, cudaStream_t),
    nvjpegDecoderCreate(nvjpegHandle_t, nvjpegBackend_t, nvjpegJpegDecoder_t *), nvjpegDecoderDestroy(nvjpegJpegDecoder_t),
    nvjpegDecoderStateCreate(nvjpegHandle_t, nvjpegJpegDecoder_t, nvjpegJpegState_t *),
    nvjpegBufferPinnedCreate(nvjpegHandle_t, nvjpegPinnedAllocator_t *, nvjpegBufferPinned_t *),
    nvjpegBufferDeviceCreate(nvjpegHandle_t, nvjpegDevAllocator_t *, nvjpegBufferDevice_t *),
    nvjpegBufferPinnedDestroy(nvjpegBufferPinned_t), nvjpegBufferDeviceDestroy(nvjpegBufferDevice_t),
    nvjpegStateAttachPinnedBuffer(nvjpegJpegState_t, nvjpegBufferPinned_t),
    nvjpegStateAttachDeviceBuffer(nvjpegJpegState_t, nvjpegBufferDevice_t),
    nvjpegJpegStreamCreate(nvjpegHandle_t, nvjpegJpegStream_t *), nvjpegJpegStreamDestroy(nvjpegJpegStream_t),
    nvjpegJpegStreamParse(nvjpegHandle_t, const unsigned char *, size_t, int, int, nvjpegJpegStream_t),
    nvjpegDecodeParamsCreate(nvjpegHandle_t, nvjpegDecodeParams_t *), nvjpegDecodeParamsDestroy(nvjpegDecodeParams_t),
    nvjpegDecodeParamsSetOutputFormat(nvjpegDecodeParams_t, nvjpegOutputFormat_t),
    nvjpegDecodeJpegHost(__LL_DECODING, nvjpegDecodeParams_t, nvjpegJpegStream_t),
    nvjpegDecodeJpegTransferToDevice(__LL_DECODING, nvjpegJpegStream_t, cudaStream_t),
    nvjpegDecodeJpegDevice(__LL_DECODING, nvjpegImage_t *, cudaStream_t),
    nvjpegEncoderStateCreate(nvjpegHandle_t, nvjpegEncoderState_t *, cudaStream_t), nvjpegEncoderStateDestroy(nvjpegEncoderState_t),
    nvjpegEncoderParamsCreate(nvjpegHandle_t, nvjpegEncoderParams_t *, cudaStream_t), nvjpegEncoderParamsDestroy(nvjpegEncoderParams_t),
    nvjpegEncoderParamsSetQuality(nvjpegEncoderParams_t, int, cudaStream_t),
    nvjpegEncoderParamsSetOptimizedHuffman(nvjpegEncoderParams_t, int, cudaStream_t),
    nvjpegEncoderParamsSetSamplingFactors(nvjpegEncoderParams_t, nvjpegChromaSubsampling_t, cudaStream_t),
    nvjpegEncodeImage(__LL_ENCODING, nvjpegInputFormat_t, int, int, cudaStream_t),
    nvjpegEncodeYUV(__LL_ENCODING, nvjpegChromaSubsampling_t, int, int, cudaStream_t),
    nvjpegEncodeRetrieveBitstream(nvjpegHandle_t, nvjpegEncoderState_t, unsigned char *, size_t *, cudaStream_t);
__LL_END_C
