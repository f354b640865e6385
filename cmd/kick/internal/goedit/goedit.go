// Package goedit adds to Go source that a user may have edited. It finds the place in the
// syntax tree and inserts text there, so comments and layout stay as they were.
package goedit

import (
	"errors"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
)

// ErrNoPlace says that a file lacks the declaration to add to, or has it in another form.
var ErrNoPlace = errors.New("no place to add to")

// A File is parsed source and the insertions planned for it.
type File struct {
	src     []byte
	lines   *token.File
	tree    *ast.File
	inserts []insert
}

type insert struct {
	offset int
	text   string
}

// Parse reads a file. Its name is for messages.
func Parse(name string, src []byte) (*File, error) {
	set := token.NewFileSet()
	tree, err := parser.ParseFile(set, name, src, parser.ParseComments)
	if err != nil {
		return nil, err
	}
	return &File{src: src, lines: set.File(tree.Pos()), tree: tree}, nil
}

// Bytes returns the formatted source, with the insertions made.
func (f *File) Bytes() ([]byte, error) {
	out := slices.Clone(f.src)
	slices.SortStableFunc(f.inserts, func(a, b insert) int { return a.offset - b.offset })
	for _, in := range slices.Backward(f.inserts) {
		out = slices.Insert(out, in.offset, []byte(in.text)...)
	}
	return format.Source(out)
}

func (f *File) insert(at token.Pos, text string) {
	f.inserts = append(f.inserts, insert{f.lines.Offset(at), text})
}

// AddToList appends an element to the last literal of type typ in a function.
func (f *File) AddToList(function, typ, element string) error {
	list := lastLiteral(f.declarations()[function], typ)
	if list == nil {
		return ErrNoPlace
	}
	f.appendTo(list, element)
	return nil
}

// AddToField appends an element to a slice in the struct literal, of type typ, that a variable holds.
func (f *File) AddToField(variable, typ, field, fieldType, element string) error {
	value := lastLiteral(f.declarations()[variable], typ)
	if value == nil {
		return ErrNoPlace
	}
	for _, entry := range value.Elts {
		pair, ok := entry.(*ast.KeyValueExpr)
		if !ok {
			return ErrNoPlace
		}
		if types.ExprString(pair.Key) == field {
			list, ok := pair.Value.(*ast.CompositeLit)
			if !ok {
				return ErrNoPlace
			}
			f.appendTo(list, element)
			return nil
		}
	}
	f.appendTo(value, field+": "+fieldType+"{\n"+element+",\n}")
	return nil
}

// AddField appends a field's declaration to a struct type, unless it has one of that name.
func (f *File) AddField(typeName, field, declaration string) error {
	spec, ok := f.declarations()[typeName].(*ast.TypeSpec)
	if !ok {
		return ErrNoPlace
	}
	body, ok := spec.Type.(*ast.StructType)
	if !ok {
		return ErrNoPlace
	}
	for _, existing := range body.Fields.List {
		if slices.ContainsFunc(existing.Names, func(name *ast.Ident) bool { return name.Name == field }) {
			return nil
		}
	}
	f.insert(body.Fields.Closing, "\n"+declaration+"\n")
	return nil
}

func (f *File) appendTo(list *ast.CompositeLit, element string) {
	switch n := len(list.Elts); {
	case n > 0 && f.lines.Line(list.Elts[n-1].End()) == f.lines.Line(list.Rbrace):
		f.insert(list.Elts[n-1].End(), ", "+element)
	case f.lines.Line(list.Lbrace) == f.lines.Line(list.Rbrace):
		f.insert(list.Rbrace, "\n"+element+",\n")
	default:
		f.insert(list.Rbrace, element+",\n")
	}
}

func lastLiteral(within ast.Node, typ string) (last *ast.CompositeLit) {
	if within == nil {
		return nil
	}
	for node := range ast.Preorder(within) {
		if literal, ok := node.(*ast.CompositeLit); ok && literal.Type != nil && types.ExprString(literal.Type) == typ {
			last = literal
		}
	}
	return last
}
