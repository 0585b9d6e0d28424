//go:build !purego

package scan

import (
	"math/bits"
	"sync"

	"golang.org/x/sys/cpu"

	"aerostat/shared/data/unchecked"
)

// kernels lists those that this processor can run, the quickest first.
var kernels = func() (list []kernel) {
	if unchecked.HasAVX2 && cpu.X86.HasAVX512BW && cpu.X86.HasAVX512VBMI2 {
		list = append(list, kernel{"AVX-512", classifyAVX512, classifyPlainAVX512, flattenAVX512})
	}
	if unchecked.HasAVX2 {
		list = append(list, kernel{"AVX2", classifyAVX2, classifyPlainAVX2, flattenAVX2})
	}
	return append(list, portable)
}()

func flattenAVX2(chunks []chunk, edges []uint32) int {
	return flattenByTable(chunks, edges, bitPositions())
}

// bitPositions lists, a byte each, the positions of the first eight bits that are set among 16.
var bitPositions = sync.OnceValue(func() *[1 << 16]uint64 {
	table := new([1 << 16]uint64)
	for mask := 1; mask < len(table); mask++ {
		table[mask] = table[mask&(mask-1)]<<8 | uint64(bits.TrailingZeros(uint(mask)))
	}
	return table
})

//go:noescape
func classifyAVX2(data []byte, chunks []chunk, delimiter, other byte) (lineFeeds int, returns, quotes, nonASCII, nuls uint64)

//go:noescape
func flattenByTable(chunks []chunk, edges []uint32, positions *[1 << 16]uint64) int

//go:noescape
func classifyAVX512(data []byte, chunks []chunk, delimiter, other byte) (lineFeeds int, returns, quotes, nonASCII, nuls uint64)

//go:noescape
func flattenAVX512(chunks []chunk, edges []uint32) int

//go:noescape
func classifyPlainAVX2(data []byte, chunks []chunk, delimiter byte) (lineFeeds int, rare, nonASCII uint64)

//go:noescape
func classifyPlainAVX512(data []byte, chunks []chunk, delimiter byte) (lineFeeds int, rare, nonASCII uint64)
