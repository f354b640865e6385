package goedit

import (
	"go/ast"
	"go/token"
	"maps"
	"path"
	"slices"
	"strconv"
)

// Package returns the name in the package clause.
func (f *File) Package() string { return f.tree.Name.Name }

// Declared lists the names that the file declares in its package.
func (f *File) Declared() []string { return slices.Sorted(maps.Keys(f.declarations())) }

func (f *File) declarations() map[string]ast.Node {
	found := map[string]ast.Node{}
	for _, decl := range f.tree.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			if decl.Recv == nil {
				found[decl.Name.Name] = decl
			}
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					found[spec.Name.Name] = spec
				case *ast.ValueSpec:
					for _, name := range spec.Names {
						found[name.Name] = spec
					}
				}
			}
		}
	}
	delete(found, "_")
	return found
}

// Mentions reports whether any identifier in the file has that name.
func (f *File) Mentions(name string) bool {
	for node := range ast.Preorder(f.tree) {
		if ident, ok := node.(*ast.Ident); ok && ident.Name == name {
			return true
		}
	}
	return false
}

// Import makes a package known under name. It goes beside the import that is most like it.
func (f *File) Import(name, importPath string) {
	line := strconv.Quote(importPath)
	if name != path.Base(importPath) {
		line = name + " " + line
	}
	var nearest *ast.ImportSpec
	for _, decl := range f.tree.Decls {
		group, ok := decl.(*ast.GenDecl)
		if !ok || group.Tok != token.IMPORT {
			continue
		}
		for _, spec := range group.Specs {
			spec := spec.(*ast.ImportSpec)
			if pathOf(spec) == importPath && (spec.Name == nil || spec.Name.Name == name) {
				return
			}
			if group.Lparen.IsValid() && (nearest == nil || shared(pathOf(spec), importPath) >= shared(pathOf(nearest), importPath)) {
				nearest = spec
			}
		}
	}
	switch {
	case nearest == nil:
		f.insert(f.tree.Name.End(), "\n\nimport "+line)
	case nearest.Doc != nil:
		f.insert(nearest.Doc.Pos(), line+"\n")
	default:
		f.insert(nearest.Pos(), line+"\n")
	}
}

func pathOf(spec *ast.ImportSpec) string {
	text, _ := strconv.Unquote(spec.Path.Value) // it has been parsed
	return text
}

// shared is the length of the prefix that a and b have in common.
func shared(a, b string) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}
