//go:build !purego

package unchecked

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

func adviseHugePages[T any](table []T) {
	const hugePage = 2 << 20
	first := unsafe.SliceData(table)
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(first)), uintptr(len(table))*unsafe.Sizeof(*first))
	before := int(-uintptr(unsafe.Pointer(first)) % hugePage)
	if whole := (len(bytes) - before) / hugePage; whole > 0 {
		_ = unix.Madvise(bytes[before:][:whole*hugePage], unix.MADV_HUGEPAGE) // it is only advice
	}
}
