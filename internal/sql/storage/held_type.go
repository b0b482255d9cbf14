package storage

import "github.com/hiveq/hiveq/hivetype"

// HeldType returns the type that a column has in a table of some SerDe, given the one that was declared.
func HeldType(serDe string, declared hivetype.Type) hivetype.Type {
	switch {
	case serDe == openCSVSerDe:
		return hivetype.Type{Kind: hivetype.KindString}
	case serDe != avroSerDe:
		return declared
	case declared.Kind == hivetype.KindTinyInt, declared.Kind == hivetype.KindSmallInt:
		return hivetype.Type{Kind: hivetype.KindInt}
	}
	held := declared
	held.Members = nil
	for _, member := range declared.Members {
		held.Members = append(held.Members, hivetype.Member{Name: member.Name, Type: HeldType(serDe, member.Type)})
	}
	return held
}
