//go:build !purego

#include "textflag.h"

// TAKE notes which of two words are marked, and the changes of the others.
#define TAKE(words) \
	VCMEQ V16.D2, words.D2, V4.D2    \
	VORR  V4.B16, V18.B16, V18.B16   \
	VBIT  V4.B16, V19.B16, words.B16 \
	VADD  words.D2, words.D2, V5.D2  \
	VEOR  words.B16, V5.B16, V5.B16  \
	VORR  V5.B16, V17.B16, V17.B16

// func changesNEON(column []Value, mark Value) (changes, marked Value)
TEXT ·changesNEON(SB), NOSPLIT, $0-48
	MOVD  column_base+0(FP), R0
	MOVD  column_len+8(FP), R1
	MOVD  mark+24(FP), R2
	VDUP  R2, V16.D2
	VMOVI $0, V17.B16
	VMOVI $0, V18.B16
	VMOVI $0, V19.B16

next:
	VLD1.P 64(R0), [V0.D2, V1.D2, V2.D2, V3.D2]
	TAKE(V0)
	TAKE(V1)
	TAKE(V2)
	TAKE(V3)
	SUB    $8, R1
	CBNZ   R1, next

	VMOV V17.D[0], R2
	VMOV V17.D[1], R3
	ORR  R3, R2
	MOVD R2, changes+32(FP)
	VMOV V18.D[0], R2
	VMOV V18.D[1], R3
	ORR  R3, R2
	MOVD R2, marked+40(FP)
	RET
