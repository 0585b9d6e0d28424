//go:build purego || !(amd64 || arm64)

package unchecked

import "encoding/binary"

// View is the twin of the one in unchecked.go.
type View[T any] struct{ slice []T }

// Of views a slice, up to its capacity.
func Of[T any](slice []T) View[T] { return View[T]{slice[:cap(slice)]} }

// Ref points at one element.
func (v View[T]) Ref(i int) *T { return &v.slice[i] }

// At returns one element.
func (v View[T]) At(i int) T { return v.slice[i] }

// Block points at 16 bytes, which one instruction copies.
func Block(data View[byte], position int) *[16]byte { return (*[16]byte)(data.slice[position:]) }

// Word loads eight bytes, the first in the lowest place.
func Word(data View[byte], position uint32) uint64 {
	return binary.LittleEndian.Uint64(data.slice[position:])
}
