package output

// rawEncoder writes the values as they are, between tabs, with no header and no quotes.
type rawEncoder struct{ options Options }

func (e rawEncoder) row(dst []byte, cells []Cell) []byte {
	for i, cell := range cells {
		if i > 0 {
			dst = append(dst, '\t')
		}
		switch {
		case cell.kind == kindNull:
			dst = append(dst, e.options.Null...)
		case e.options.Terminal:
			dst = append(dst, EscapeLines(cell.text)...)
		default:
			dst = append(dst, cell.text...)
		}
	}
	return append(dst, '\n')
}

func (rawEncoder) end(dst []byte, _ bool) []byte { return dst }
