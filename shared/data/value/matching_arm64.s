//go:build !purego

#include "textflag.h"

// func matchingNEON(rows *int32, column []Value, mark, flip Value, positions *[256][8]uint8) int
TEXT ·matchingNEON(SB), NOSPLIT, $0-64
	MOVD  rows+0(FP), R0
	MOVD  column_base+8(FP), R1
	MOVD  column_len+16(FP), R2
	MOVD  mark+32(FP), R3
	VDUP  R3, V16.D2
	MOVD  flip+40(FP), R3
	VDUP  R3, V17.B8
	MOVD  positions+48(FP), R4
	MOVD  $0x8040201008040201, R3
	VDUP  R3, V18.D2
	MOVD  $8, R3
	VDUP  R3, V19.S4
	VMOVI $0, V20.B16 // the first of the eight rows

next:
	VLD1.P  64(R1), [V0.D2, V1.D2, V2.D2, V3.D2]
	VCMEQ   V16.D2, V0.D2, V0.D2
	VCMEQ   V16.D2, V1.D2, V1.D2
	VCMEQ   V16.D2, V2.D2, V2.D2
	VCMEQ   V16.D2, V3.D2, V3.D2
	VUZP1   V1.S4, V0.S4, V0.S4
	VUZP1   V3.S4, V2.S4, V2.S4
	VUZP1   V2.H8, V0.H8, V0.H8
	VUZP1   V0.B16, V0.B16, V0.B16 // a byte for each row
	VEOR    V17.B8, V0.B8, V0.B8
	VAND    V18.B8, V0.B8, V0.B8
	VCNT    V0.B8, V1.B8
	VUADDLV V0.B8, V0
	VUADDLV V1.B8, V1
	FMOVD   F0, R3
	FMOVD   F1, R5
	FMOVD   (R4)(R3<<3), F0
	VUXTL   V0.B8, V0.H8
	VUADDW  V0.H4, V20.S4, V2.S4
	VUADDW2 V0.H8, V20.S4, V3.S4
	VADD    V19.S4, V20.S4, V20.S4
	VST1    [V2.S4, V3.S4], (R0)
	ADD     R5<<2, R0
	SUB     $8, R2
	CBNZ    R2, next

	MOVD rows+0(FP), R3
	SUB  R3, R0
	LSR  $2, R0
	MOVD R0, ret+56(FP)
	RET

// func countNEON(column []Value, mark Value) int
TEXT ·countNEON(SB), NOSPLIT, $0-40
	MOVD  column_base+0(FP), R0
	MOVD  column_len+8(FP), R1
	MOVD  mark+24(FP), R2
	VDUP  R2, V16.D2
	VMOVI $0, V17.B16

next:
	VLD1.P 64(R0), [V0.D2, V1.D2, V2.D2, V3.D2]
	VCMEQ  V16.D2, V0.D2, V0.D2
	VCMEQ  V16.D2, V1.D2, V1.D2
	VCMEQ  V16.D2, V2.D2, V2.D2
	VCMEQ  V16.D2, V3.D2, V3.D2
	VADD   V1.D2, V0.D2, V0.D2
	VADD   V3.D2, V2.D2, V2.D2
	VADD   V2.D2, V0.D2, V0.D2
	VSUB   V0.D2, V17.D2, V17.D2
	SUB    $8, R1
	CBNZ   R1, next

	VADDP V17.D2, V17.D2, V17.D2
	FMOVD F17, ret+32(FP)
	RET
