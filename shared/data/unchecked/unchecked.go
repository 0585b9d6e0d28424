//go:build !purego && (amd64 || arm64)

// Package unchecked holds the only unsafe code of the engine.
package unchecked

import "unsafe"

// View reads a slice without checking bounds, for the few loops that touch every row. The purego
// build tag swaps in a twin that checks, and the tests run under both.
type View[T any] struct{ first *T }

// Of views a slice, up to its capacity.
func Of[T any](slice []T) View[T] { return View[T]{unsafe.SliceData(slice)} }

// Ref points at one element.
func (v View[T]) Ref(i int) *T {
	return (*T)(unsafe.Add(unsafe.Pointer(v.first), uintptr(i)*unsafe.Sizeof(*v.first)))
}

// At returns one element.
func (v View[T]) At(i int) T { return *v.Ref(i) }

// Block points at 16 bytes, which one instruction copies.
func Block(data View[byte], position int) *[16]byte {
	return (*[16]byte)(unsafe.Add(unsafe.Pointer(data.first), position))
}

// Word loads eight bytes, the first in the lowest place.
func Word(data View[byte], position uint32) uint64 {
	return *(*uint64)(unsafe.Add(unsafe.Pointer(data.first), position))
}
