//go:build !purego

#include "textflag.h"

// Go's assembler lacks the instructions that are written as words. Their comments put the result first.

// LOAD takes the next field's head and tail. It goes to unusual for any length but a bare stamp's.
#define LOAD(head, tail, unusual, sized, loaded) \
	LDPW  (R2), (R6, R7) \
	ADD   R3, R2         \
	SUB   R6, R7         \
	ADD   R1, R6         \
	CMP   $20, R7        \
	BNE   unusual        \
sized:                   \
	FMOVQ (R6), head     \
	FMOVQ 3(R6), tail    \
loaded:

// UNUSUAL takes the ending or a CR after a stamp, and gives a date a clock of zeros.
#define UNUSUAL(head, tail, date, sized, loaded) \
	CMP   $11, R7                    \
	BEQ   date                       \
	CMP   $21, R7                    \
	BNE   done                       \
	MOVBU 19(R6), R7                 \
	CMP   R4, R7                     \
	BEQ   sized                      \
	CMP   $0x0d, R7                  \
	BEQ   sized                      \
	B     done                       \
date:                                \
	VLD1  (R6), [head.B16]           \
	VBIT  V29.B16, V27.B16, head.B16 \
	VMOV  V28.B16, tail.B16          \
	B     loaded

// func stampsNEON(out []Value, data *byte, edges *uint32, stride int, ending byte, vectors *[14][16]byte) int
TEXT ·stampsNEON(SB), NOSPLIT, $0-72
	MOVD   out_base+0(FP), R0
	MOVD   out_len+8(FP), R8
	MOVD   data+24(FP), R1
	MOVD   edges+32(FP), R2
	MOVD   stride+40(FP), R3
	LSL    $2, R3
	MOVBU  ending+48(FP), R4
	MOVD   vectors+56(FP), R5
	VLD1.P 64(R5), [V16.B16, V17.B16, V18.B16, V19.B16]
	VLD1.P 64(R5), [V20.B16, V21.B16, V22.B16, V23.B16]
	VLD1.P 64(R5), [V24.B16, V25.B16, V26.B16, V27.B16]
	VLD1   (R5), [V28.B16, V29.B16]
	VMOVI  $0x30, V11.B16
	VMOVI  $9, V12.B16
	VMOVI  $10, V13.B16
	MOVD   $0xff, R5
	VDUP   R5, V14.H8
	MOVD   $0xffff, R5
	VDUP   R5, V15.S4
	MOVD   ZR, R5

next:
	LOAD(F0, F1, firstUnusual, firstSized, firstLoaded)
	LOAD(F2, F3, secondUnusual, secondSized, secondLoaded)
	VTBL  V16.B16, [V0.B16, V1.B16, V2.B16, V3.B16], V4.B16
	VTBL  V17.B16, [V0.B16, V1.B16, V2.B16, V3.B16], V5.B16
	VTBL  V18.B16, [V0.B16, V1.B16, V2.B16, V3.B16], V6.B16
	VEOR  V19.B16, V6.B16, V7.B16
	VEOR  V20.B16, V6.B16, V6.B16
	VUMIN V7.B16, V6.B16, V6.B16 // what is wrong
	VEOR  V11.B16, V4.B16, V4.B16
	VEOR  V11.B16, V5.B16, V5.B16
	VUMAX V4.B16, V5.B16, V7.B16
	WORD $0x6e2c2ce7 // UQSUB V7.16B, V7.16B, V12.16B
	VORR  V7.B16, V6.B16, V6.B16
	WORD $0x4e2d9485 // MLA V5.16B, V4.16B, V13.16B
	VTBL  V23.B16, [V5.B16], V4.B16
	VTBL  V4.B16, [V24.B16], V4.B16
	VORR  V22.B16, V4.B16, V4.B16
	VSUB  V21.B16, V5.B16, V7.B16
	WORD $0x6e242ce7 // UQSUB V7.16B, V7.16B, V4.16B
	VORR  V7.B16, V6.B16, V6.B16
	WORD $0x6ea6a4c6 // UMAXP V6.4S, V6.4S, V6.4S
	FMOVD F6, R6
	CBNZ  R6, done

	VUSHR  $8, V5.H8, V4.H8
	VAND   V14.B16, V5.B16, V5.B16
	WORD $0x4e799485 // MLA V5.8H, V4.8H, V25.8H
	VUSHR  $16, V5.S4, V4.S4
	VAND   V15.B16, V5.B16, V5.B16
	WORD $0x4eba9485 // MLA V5.4S, V4.4S, V26.4S
	VUSHR  $32, V5.D2, V4.D2
	VSLI   $22, V4.D2, V5.D2 // the month and the year go above the day
	VSHL   $23, V5.D2, V5.D2
	VST1.P [V5.D2], 16(R0)
	ADD    $2, R5
	CMP    R8, R5
	BNE    next

done:
	MOVD R5, ret+64(FP)
	RET

firstUnusual:
	UNUSUAL(V0, V1, firstDate, firstSized, firstLoaded)

secondUnusual:
	UNUSUAL(V2, V3, secondDate, secondSized, secondLoaded)
