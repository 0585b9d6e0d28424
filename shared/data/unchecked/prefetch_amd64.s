//go:build !purego

#include "textflag.h"

// func prefetch(table unsafe.Pointer, stride uintptr, indexes []uint32)
TEXT ·prefetch(SB), NOSPLIT, $0-40
	MOVQ table+0(FP), DI
	MOVQ stride+8(FP), DX
	MOVQ indexes_base+16(FP), SI
	MOVQ indexes_len+24(FP), CX

next:
	MOVL       (SI), AX
	IMULQ      DX, AX
	PREFETCHT0 (DI)(AX*1)
	ADDQ       $4, SI
	DECQ       CX
	JNZ        next
	RET
