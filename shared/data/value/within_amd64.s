//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// OUTSIDE leaves some of the low six bits set in each of four words that is neither missing, nor fixed and in range.
#define OUTSIDE(at, out) \
	VMOVDQU  at(SI)(AX*8), out \
	VPCMPGTQ out, Y0, Y6       \
	VPCMPGTQ Y1, out, Y7       \
	VPCMPEQQ out, Y2, Y8       \
	VPOR     Y6, Y7, Y6        \
	VPOR     Y6, out, out      \
	VPANDN   out, Y8, out

// func withinAVX2(column []Value, least, greatest, missing Value) int
TEXT ·withinAVX2(SB), NOSPLIT, $0-56
	MOVQ         column_base+0(FP), SI
	MOVQ         column_len+8(FP), CX
	VPBROADCASTQ least+24(FP), Y0
	VPBROADCASTQ greatest+32(FP), Y1
	VPBROADCASTQ missing+40(FP), Y2
	VPCMPEQQ     Y3, Y3, Y3
	VPSRLQ       $(64-const_tagBits), Y3, Y3
	XORQ         AX, AX

next:
	OUTSIDE(0, Y4)
	OUTSIDE(32, Y5)
	VPOR   Y4, Y5, Y4
	VPTEST Y3, Y4
	JNZ    done
	ADDQ   $8, AX
	CMPQ   AX, CX
	JNE    next

done:
	MOVQ AX, ret+48(FP)
	VZEROUPPER
	RET
