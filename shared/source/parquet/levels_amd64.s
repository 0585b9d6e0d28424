//go:build !purego

#include "textflag.h"

// FOUR fills four rows, by the lowest bits of AX.
#define FOUR(at) \
	MOVL      AX, BX           \
	ANDL      $15, BX          \
	SHRQ      $4, AX           \
	POPCNTL   BX, DX           \
	SHLL      $5, BX           \
	VMOVDQU   (R9)(BX*1), Y1   \
	VPERMD    (SI), Y1, Y0     \
	VBLENDVPD Y1, Y2, Y0, Y0   \
	VMOVDQU   Y0, at(DI)       \
	LEAQ      (SI)(DX*8), SI

// func spreadAVX2(out []value.Value, values *value.Value, p *presence, table *[16][8]int32, missing value.Value)
TEXT ·spreadAVX2(SB), NOSPLIT, $0-56
	MOVQ         out_base+0(FP), DI
	MOVQ         out_len+8(FP), CX
	MOVQ         values+24(FP), SI
	MOVQ         p+32(FP), R8
	MOVQ         table+40(FP), R9
	VPBROADCASTQ missing+48(FP), Y2

next:
	MOVWLZX (R8), AX
	FOUR(0)
	FOUR(32)
	FOUR(64)
	FOUR(96)
	ADDQ    $2, R8
	ADDQ    $128, DI
	SUBQ    $16, CX
	JNZ     next

	VZEROUPPER
	RET
