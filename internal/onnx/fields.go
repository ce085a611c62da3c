package onnx

// Field numbers, named after the messages of onnx-ml.proto and onnx-data.proto.
const (
	modelIRVersion       = 1
	modelProducer        = 2
	modelProducerVersion = 3
	modelDomain          = 4
	modelVersion         = 5
	modelDoc             = 6
	modelGraph           = 7
	modelOpset           = 8
	modelMetadata        = 14
	modelFunction        = 25

	opsetDomain  = 1
	opsetVersion = 2

	entryKey   = 1
	entryValue = 2

	graphNode              = 1
	graphName              = 2
	graphInitializer       = 5
	graphDoc               = 10
	graphInput             = 11
	graphOutput            = 12
	graphValueInfo         = 13
	graphSparseInitializer = 15

	functionName   = 1
	functionInput  = 4
	functionOutput = 5
	functionNode   = 7
	functionDomain = 10

	nodeInput     = 1
	nodeOutput    = 2
	nodeName      = 3
	nodeOp        = 4
	nodeAttribute = 5
	nodeDomain    = 7

	attributeName          = 1
	attributeFloat         = 2
	attributeInt           = 3
	attributeString        = 4
	attributeTensor        = 5
	attributeGraph         = 6
	attributeFloats        = 7
	attributeInts          = 8
	attributeStrings       = 9
	attributeTensors       = 10
	attributeGraphs        = 11
	attributeType          = 20
	attributeSparseTensor  = 22
	attributeSparseTensors = 23

	valueInfoName = 1
	valueInfoType = 2
	valueInfoDoc  = 3

	typeTensor   = 1
	typeSequence = 4
	typeMap      = 5
	typeOptional = 9

	tensorTypeElement = 1
	tensorTypeShape   = 2
	wrapperTypeElem   = 1 // of both TypeProto.Sequence and TypeProto.Optional
	mapTypeKey        = 1
	mapTypeValue      = 2
	shapeDim          = 1
	dimValue          = 1
	dimParam          = 2

	tensorDims         = 1
	tensorDataType     = 2
	tensorFloatData    = 4
	tensorInt32Data    = 5
	tensorStringData   = 6
	tensorInt64Data    = 7
	tensorName         = 8
	tensorRawData      = 9
	tensorDoubleData   = 10
	tensorUint64Data   = 11
	tensorExternalData = 13
	tensorDataLocation = 14

	sparseValues = 1
	sparseDims   = 3

	// SequenceProto and OptionalProto number their fields alike.
	containerName     = 1
	containerElemType = 2
	containerTensor   = 3
	containerSequence = 5
	containerMap      = 6
	containerOptional = 7

	mapName       = 1
	mapKeyType    = 2
	mapKeys       = 3
	mapStringKeys = 4
	mapValues     = 5
)

// locationExternal is TensorProto.DataLocation.EXTERNAL.
const locationExternal = 1
