package dataset

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"maps"
	"slices"

	"github.com/parquet-go/parquet-go"
)

// unreadColumns are large, and no format needs them. They are most of CodeContests.
var unreadColumns = []string{"solutions", "incorrect_solutions", "description", "untranslated_description"}

// parquetRecords gives each row of a Parquet file as a JSON object, so that the formats need know only JSON.
func parquetRecords(file io.ReaderAt, size int64) iter.Seq[record] {
	return func(yield func(record) bool) {
		rows := &parquetRows{file: file, size: size}
		for number := 1; ; number++ {
			data, err := rows.next()
			if err == io.EOF {
				return
			}
			if err != nil {
				yield(record{line: number, err: fmt.Errorf("it cannot be read as Parquet from this row on (%v); get the file again", err)})
				return
			}
			r := record{data: data, line: number}
			if len(data) > maxProblemBytes {
				r.err = tooLong(maxProblemBytes)
			}
			if !yield(r) {
				return
			}
		}
	}
}

type parquetRows struct {
	file   io.ReaderAt
	size   int64
	reader *parquet.GenericReader[any]
}

func (p *parquetRows) open() error {
	file, err := parquet.OpenFile(p.file, p.size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return fmt.Errorf("its footer: %w", err)
	}
	columns := parquet.Group{}
	for _, field := range file.Schema().Fields() {
		if !slices.Contains(unreadColumns, field.Name()) {
			columns[field.Name()] = field
		}
	}
	p.reader = parquet.NewGenericReader[any](file, parquet.NewSchema("problem", columns))
	return nil
}

// next returns io.EOF after the last row.
func (p *parquetRows) next() (data []byte, err error) {
	// The library panics on some damaged files.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	if p.reader == nil {
		if err := p.open(); err != nil {
			return nil, err
		}
	}
	rows := make([]any, 1)
	n, err := p.reader.Read(rows)
	failed := err != nil && err != io.EOF
	if n == 0 || failed {
		return nil, cmp.Or(err, io.ErrNoProgress)
	}
	row, _ := rows[0].(map[string]any)
	data = []byte{'{'}
	for _, name := range slices.Sorted(maps.Keys(row)) {
		// A value that JSON cannot hold, such as NaN, counts as missing.
		if value, err := json.Marshal(row[name]); err == nil {
			data = fmt.Appendf(data, "%s:%s,", quote(name), value)
		}
	}
	return append(bytes.TrimSuffix(data, []byte{','}), '}'), nil
}
