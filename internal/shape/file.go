package shape

import (
	"io"
	"reflect"
)

// UploadMark marks routing.Upload, by being the type of its first field.
// The fields after it are those of [File].
type UploadMark struct{}

// A File is what fills a routing.Upload.
type File struct {
	Name, ContentType string
	Size              int64
	Content           *io.SectionReader
}

// Files fills f, in the struct v, from the files that a form has for it.
func (d *Decoder) Files(f *Field, v reflect.Value, files []File) State {
	if len(files) == 0 {
		return Absent
	}
	if v = f.In(v); f.Shape.Kind != List {
		files[0].fill(f.Shape.reach(v))
		return Sent
	}
	before := d.count
	d.size(nil, v, len(files)) // which maxcount has bounded
	d.enter(f.Name, -1)
	for i, file := range files {
		file.fill(f.Shape.Elem.reach(v.Index(i)))
		d.enter("", i)
		d.check(f.Shape.Elem, f.Rules.Inner(), v.Index(i))
		d.leave()
	}
	d.leave()
	return stateOf(d.count == before)
}

func (f File) fill(upload reflect.Value) {
	from := reflect.ValueOf(f)
	for i := range from.NumField() {
		upload.Field(i + 1).Set(from.Field(i))
	}
}
