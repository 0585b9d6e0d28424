//go:build !purego

#include "textflag.h"

// func changesAVX2(column []Value, mark Value) (changes, marked Value)
TEXT ·changesAVX2(SB), NOSPLIT, $0-48
	MOVQ         column_base+0(FP), SI
	MOVQ         column_len+8(FP), CX
	VPBROADCASTQ mark+24(FP), Y0
	VPXOR        Y1, Y1, Y1
	VPXOR        Y2, Y2, Y2

next:
	VMOVDQU  (SI), Y3
	VMOVDQU  32(SI), Y4
	VPCMPEQQ Y0, Y3, Y5
	VPCMPEQQ Y0, Y4, Y6
	VPADDQ   Y3, Y3, Y7
	VPADDQ   Y4, Y4, Y8
	VPXOR    Y7, Y3, Y3
	VPXOR    Y8, Y4, Y4
	VPANDN   Y3, Y5, Y3
	VPANDN   Y4, Y6, Y4
	VPOR     Y4, Y3, Y3
	VPOR     Y6, Y5, Y5
	VPOR     Y3, Y1, Y1
	VPOR     Y5, Y2, Y2
	ADDQ     $64, SI
	SUBQ     $8, CX
	JNZ      next

	VPMOVMSKB    Y2, AX
	MOVQ         AX, marked+40(FP)
	VEXTRACTI128 $1, Y1, X2
	VPOR         X2, X1, X1
	VPSRLDQ      $8, X1, X2
	VPOR         X2, X1, X1
	VMOVQ        X1, changes+32(FP)
	VZEROUPPER
	RET
