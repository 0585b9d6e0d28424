//go:build !purego

#include "textflag.h"

// func prefetch(table unsafe.Pointer, stride uintptr, indexes []uint32)
TEXT ·prefetch(SB), NOSPLIT, $0-40
	MOVD table+0(FP), R0
	MOVD stride+8(FP), R1
	MOVD indexes_base+16(FP), R2
	MOVD indexes_len+24(FP), R3

next:
	MOVWU.P 4(R2), R4
	MADD    R1, R0, R4, R4
	PRFM    (R4), PLDL1KEEP
	SUB     $1, R3
	CBNZ    R3, next
	RET
