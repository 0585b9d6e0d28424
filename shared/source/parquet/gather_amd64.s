//go:build !purego

#include "textflag.h"

// PAIR looks the entries in Z0 up in two planes, and interleaves their bytes.
#define PAIR(a, b, c, d, low, high) \
	VMOVDQA64  Z0, Z1      \
	VMOVDQA64  Z0, Z2      \
	VPERMI2B   b, a, Z1    \
	VPERMI2B   d, c, Z2    \
	VPUNPCKLBW Z2, Z1, low \
	VPUNPCKHBW Z2, Z1, high

// STORE joins the low and the high halves of 16 values.
#define STORE(at) \
	VPUNPCKLDQ Z2, Z1, Z0 \
	VPUNPCKHDQ Z2, Z1, Z1 \
	VMOVDQU64  Z0, at(DI) \
	VMOVDQU64  Z1, (at+64)(DI)

// HALF makes 32 values of their four pairs of bytes.
#define HALF(a, b, c, d, at) \
	VPUNPCKLWD b, a, Z1 \
	VPUNPCKLWD d, c, Z2 \
	STORE(at)           \
	VPUNPCKHWD b, a, Z1 \
	VPUNPCKHWD d, c, Z2 \
	STORE((at+128))

// func gatherAVX512(out []value.Value, entries *uint32, planes *[8][128]byte, picks *[64]byte)
TEXT ·gatherAVX512(SB), NOSPLIT, $0-48
	MOVQ      out_base+0(FP), DI
	MOVQ      out_len+8(FP), CX
	MOVQ      entries+24(FP), SI
	MOVQ      planes+32(FP), AX
	VMOVDQU64 0(AX), Z16
	VMOVDQU64 64(AX), Z17
	VMOVDQU64 128(AX), Z18
	VMOVDQU64 192(AX), Z19
	VMOVDQU64 256(AX), Z20
	VMOVDQU64 320(AX), Z21
	VMOVDQU64 384(AX), Z22
	VMOVDQU64 448(AX), Z23
	VMOVDQU64 512(AX), Z24
	VMOVDQU64 576(AX), Z25
	VMOVDQU64 640(AX), Z26
	VMOVDQU64 704(AX), Z27
	VMOVDQU64 768(AX), Z28
	VMOVDQU64 832(AX), Z29
	VMOVDQU64 896(AX), Z30
	VMOVDQU64 960(AX), Z31
	MOVQ      picks+40(FP), AX
	VMOVDQU64 (AX), Z3
	MOVQ      $0xff00ff00ff00ff00, AX // the places of the later 32 rows
	KMOVQ     AX, K1

next:
	VMOVDQU64 (SI), Z0
	VMOVDQU64 128(SI), Z1
	VPERMT2B  64(SI), Z3, Z0
	VPERMT2B  192(SI), Z3, Z1
	VMOVDQU8  Z1, K1, Z0
	PAIR(Z16, Z17, Z18, Z19, Z4, Z8)
	PAIR(Z20, Z21, Z22, Z23, Z5, Z9)
	PAIR(Z24, Z25, Z26, Z27, Z6, Z10)
	PAIR(Z28, Z29, Z30, Z31, Z7, Z11)
	HALF(Z4, Z5, Z6, Z7, 0)
	HALF(Z8, Z9, Z10, Z11, 256)
	ADDQ      $256, SI
	ADDQ      $512, DI
	SUBQ      $64, CX
	JNZ       next

	VZEROUPPER
	RET
