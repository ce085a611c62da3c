package ort

import (
	"strings"
	"unsafe"

	"github.com/ebitengine/purego"

	"github.com/tensorscope/tensorscope/backend"
)

// slot is an index into OrtApi. Those without a version are in API 16.
type slot int

const (
	getErrorCode                          slot = 1
	getErrorMessage                       slot = 2
	createEnv                             slot = 3
	disableTelemetryEvents                slot = 6
	createSession                         slot = 7
	createSessionFromArray                slot = 8
	run                                   slot = 9
	createSessionOptions                  slot = 10
	enableProfiling                       slot = 14
	disableMemPattern                     slot = 17
	setSessionGraphOptimizationLevel      slot = 23
	setIntraOpNumThreads                  slot = 24
	sessionGetInputCount                  slot = 30
	sessionGetOutputCount                 slot = 31
	sessionGetInputTypeInfo               slot = 33
	sessionGetOutputTypeInfo              slot = 34
	sessionGetInputName                   slot = 36
	sessionGetOutputName                  slot = 37
	createRunOptions                      slot = 39
	runOptionsSetTerminate                slot = 46
	runOptionsUnsetTerminate              slot = 47
	createTensorAsOrtValue                slot = 48
	createTensorWithDataAsOrtValue        slot = 49
	getTensorMutableData                  slot = 51
	fillStringTensor                      slot = 52
	getStringTensorDataLength             slot = 53
	getStringTensorContent                slot = 54
	castTypeInfoToTensorInfo              slot = 55
	getOnnxTypeFromTypeInfo               slot = 56
	getTensorElementType                  slot = 60
	getDimensionsCount                    slot = 61
	getDimensions                         slot = 62
	getSymbolicDimensions                 slot = 63
	getTensorTypeAndShape                 slot = 65
	getValueType                          slot = 67
	createCPUMemoryInfo                   slot = 69
	allocatorFree                         slot = 76
	getAllocatorWithDefaultOptions        slot = 78
	getValue                              slot = 80
	getValueCount                         slot = 81
	createValue                           slot = 82
	releaseEnv                            slot = 92
	releaseStatus                         slot = 93
	releaseMemoryInfo                     slot = 94
	releaseSession                        slot = 95
	releaseValue                          slot = 96
	releaseRunOptions                     slot = 97
	releaseTypeInfo                       slot = 98
	releaseTensorTypeAndShapeInfo         slot = 99
	releaseSessionOptions                 slot = 100
	castTypeInfoToMapTypeInfo             slot = 103
	castTypeInfoToSequenceTypeInfo        slot = 104
	getMapKeyType                         slot = 105
	getMapValueType                       slot = 106
	getSequenceElementType                slot = 107
	sessionEndProfiling                   slot = 110
	sessionGetModelMetadata               slot = 111
	modelMetadataGetProducerName          slot = 112
	modelMetadataGetGraphName             slot = 113
	modelMetadataGetDomain                slot = 114
	modelMetadataGetDescription           slot = 115
	modelMetadataLookupCustomMetadataMap  slot = 116
	releaseModelMetadata                  slot = 118
	modelMetadataGetCustomMetadataMapKeys slot = 123
	getAvailableProviders                 slot = 125
	releaseAvailableProviders             slot = 126
	addSessionConfigEntry                 slot = 130
	appendProviderTensorRT                slot = 170
	createTensorRTProviderOptions         slot = 171
	updateTensorRTProviderOptions         slot = 172
	releaseTensorRTProviderOptions        slot = 174
	hasValue                              slot = 192
	appendProviderCUDA                    slot = 204
	createCUDAProviderOptions             slot = 205
	updateCUDAProviderOptions             slot = 206
	releaseCUDAProviderOptions            slot = 208
	appendProvider                        slot = 216
	registerCustomOpsLibrary              slot = 228 // the _V2 form
	castTypeInfoToOptionalTypeInfo        slot = 250
	getOptionalContainedTypeInfo          slot = 251
	getResizedStringTensorElementBuffer   slot = 252

	setLoadCancellationFlag    slot = 293 // API 22
	tensorTypeAndShapeHasShape slot = 390 // API 24
)

// API version N is release 1.N.
const (
	oldestAPI           = 16
	loadCancellationAPI = 22
	hasShapeAPI         = 24
)

// tableLens holds the length of OrtApi at the versions that are asked for.
var tableLens = map[int]int{oldestAPI: 266, loadCancellationAPI: 318, hasShapeAPI: 415}

// api is the runtime's table of functions.
type api []uintptr

// call runs a function that returns no status.
//
//go:uintptrescapes
func (a api) call(function slot, args ...uintptr) uintptr {
	result, _, _ := purego.SyscallN(a[function], args...)
	return result
}

// failure takes ownership of an OrtStatus, which is 0 for success.
func (a api) failure(op string, status uintptr) error {
	if status == 0 {
		return nil
	}
	defer a.call(releaseStatus, status)
	return &backend.RuntimeError{
		Op:      op,
		Code:    int(int32(a.call(getErrorCode, status))),
		Message: strings.TrimSpace(goString(a.call(getErrorMessage, status))),
	}
}

// native turns an address in C memory into a pointer.
func native[T byte | uintptr](address uintptr) *T {
	return *(**T)(unsafe.Pointer(&address))
}

// goString copies a C string.
func goString(address uintptr) string {
	if address == 0 {
		return ""
	}
	length := 0
	for *native[byte](address + uintptr(length)) != 0 {
		length++
	}
	return string(unsafe.Slice(native[byte](address), length))
}
