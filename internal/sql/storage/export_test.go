package storage

// The classes, for the tests.
const (
	LazySimple, Columnar, MultiDelimit = lazySimpleSerDe, columnarSerDe, multiDelimitSerDe
	OpenCSV, JSON, TextInput           = openCSVSerDe, jsonSerDe, textInputFormat
	LazyBinary, LazyBinaryColumnar     = lazyBinarySerDe, lazyBinaryColumnarSerDe
)
