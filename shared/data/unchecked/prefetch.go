//go:build !purego && (amd64 || arm64)

package unchecked

import "unsafe"

// Prefetch asks for table[index*stride] for each index, and does not wait. Far more of
// these are under way at once than of the loads in a loop that does some work with each.
func Prefetch[T any](table []T, stride int, indexes []uint32) {
	if size := unsafe.Sizeof(table[0]); uintptr(len(table))*size > nearBytes && len(indexes) > 0 {
		prefetch(unsafe.Pointer(&table[0]), uintptr(stride)*size, indexes)
	}
}

// nearBytes is as much as the processor's own cache holds anyway.
const nearBytes = 512 << 10

//go:noescape
func prefetch(table unsafe.Pointer, stride uintptr, indexes []uint32)
