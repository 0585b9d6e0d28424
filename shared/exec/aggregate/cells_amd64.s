//go:build !purego

#include "textflag.h"

// TERMS is Value.Term for four rows. AVX2 has no signed shift, so it makes the words positive first.
#define TERMS(column, terms) \
	VMOVDQU (column)(AX*8), terms \
	VPADDQ  terms, terms, terms   \
	VPXOR   Y8, terms, terms      \
	VPSRLQ  $7, terms, terms      \
	VPSUBQ  Y9, terms, terms

// ADD adds one row's terms to its group's cells.
#define ADD(row, terms) \
	MOVL    (4*row)(SI)(AX*4), BX \
	IMULQ   DX, BX                \
	ADDQ    DI, BX                \
	VPADDQ  (BX), terms, terms    \
	VMOVDQU terms, (BX)

// func addThreeAVX2(cells *int64, stride int, groups []uint32, xs, ys, zs *value.Value)
TEXT ·addThreeAVX2(SB), NOSPLIT, $0-64
	MOVQ cells+0(FP), DI
	MOVQ stride+8(FP), DX
	MOVQ groups_base+16(FP), SI
	MOVQ groups_len+24(FP), CX
	MOVQ xs+40(FP), R9
	MOVQ ys+48(FP), R10
	MOVQ zs+56(FP), R11
	XORQ AX, AX

	VPCMPEQQ Y8, Y8, Y8
	VPSLLQ   $63, Y8, Y8
	VPSRLQ   $7, Y8, Y9
	VPSRLQ   $63, Y8, Y10 // which counts a row

next:
	TERMS(R9, Y1)
	TERMS(R10, Y2)
	TERMS(R11, Y3)
	VPUNPCKLQDQ Y1, Y10, Y4
	VPUNPCKHQDQ Y1, Y10, Y5
	VPUNPCKLQDQ Y3, Y2, Y6
	VPUNPCKHQDQ Y3, Y2, Y7
	VPERM2I128  $0x20, Y6, Y4, Y0
	VPERM2I128  $0x20, Y7, Y5, Y1
	VPERM2I128  $0x31, Y6, Y4, Y2
	VPERM2I128  $0x31, Y7, Y5, Y3
	ADD(0, Y0)
	ADD(1, Y1)
	ADD(2, Y2)
	ADD(3, Y3)
	ADDQ        $4, AX
	CMPQ        AX, CX
	JNE         next
	VZEROUPPER
	RET
