//go:build !purego

#include "textflag.h"

// MISSING puts value.Missing in each lane of Y15.
#define MISSING \
	MOVQ         $0x800000000000003f, AX; \
	VMOVQ        AX, X15;                 \
	VPBROADCASTQ X15, Y15

// func boundsAVX2(lanes *[4][4]value.Value, column []value.Value, first value.Value)
TEXT ·boundsAVX2(SB), NOSPLIT, $0-40
	MOVQ         lanes+0(FP), DI
	MOVQ         column_base+8(FP), SI
	MOVQ         column_len+16(FP), CX
	VPBROADCASTQ first+32(FP), Y14
	MISSING
	VMOVDQA      Y14, Y1    // least
	VMOVDQA      Y14, Y2    // most
	VPXOR        Y3, Y3, Y3 // the bits that any has
	VMOVDQA      Y14, Y4    // the bits that all have
	VPXOR        Y5, Y5, Y5 // missing

next:
	VMOVDQU   (SI), Y0
	VPCMPEQQ  Y0, Y15, Y6
	VPOR      Y6, Y5, Y5
	VBLENDVPD Y6, Y14, Y0, Y0
	VPCMPGTQ  Y0, Y1, Y6
	VBLENDVPD Y6, Y0, Y1, Y1
	VPCMPGTQ  Y2, Y0, Y6
	VBLENDVPD Y6, Y0, Y2, Y2
	VPOR      Y0, Y3, Y3
	VPAND     Y0, Y4, Y4
	ADDQ      $32, SI
	SUBQ      $4, CX
	JNE       next

	VPOR    Y14, Y3, Y3
	VPXOR   Y3, Y4, Y4
	VMOVDQU Y1, (DI)
	VMOVDQU Y2, 32(DI)
	VMOVDQU Y4, 64(DI)
	VMOVDQU Y5, 96(DI)
	VZEROUPPER
	RET

// func productsFitAVX2(column []value.Value, least value.Value, inverse, allowed uint64) bool
TEXT ·productsFitAVX2(SB), NOSPLIT, $0-49
	MOVQ         column_base+0(FP), SI
	MOVQ         column_len+8(FP), CX
	VPBROADCASTQ least+24(FP), Y14
	VPBROADCASTQ inverse+32(FP), Y13
	VPSRLQ       $32, Y13, Y12
	VPBROADCASTQ allowed+40(FP), Y11
	MISSING
	VPXOR        Y5, Y5, Y5

next:
	VMOVDQU  (SI), Y0
	VPCMPEQQ Y0, Y15, Y6
	VPSUBQ   Y14, Y0, Y0
	VPSRLQ   $32, Y0, Y1 // a product of 64 bits is made of three of 32
	VPMULUDQ Y13, Y1, Y1
	VPMULUDQ Y12, Y0, Y2
	VPMULUDQ Y13, Y0, Y0
	VPADDQ   Y2, Y1, Y1
	VPSLLQ   $32, Y1, Y1
	VPADDQ   Y1, Y0, Y0
	VPANDN   Y0, Y6, Y0
	VPOR     Y0, Y5, Y5
	ADDQ     $32, SI
	SUBQ     $4, CX
	JNE      next

	VPANDN Y5, Y11, Y5
	VPTEST Y5, Y5
	SETEQ  ret+48(FP)
	VZEROUPPER
	RET

// func packAVX2(out *byte, column []value.Value, least value.Value, shift, inverse uint64, width int, narrowing *[16]byte)
TEXT ·packAVX2(SB), NOSPLIT, $0-72
	MOVQ         out+0(FP), DI
	MOVQ         column_base+8(FP), SI
	MOVQ         column_len+16(FP), CX
	VPBROADCASTQ least+32(FP), Y14
	VPBROADCASTQ shift+40(FP), Y13
	VPBROADCASTQ inverse+48(FP), Y12
	MOVQ         width+56(FP), DX
	MOVQ         narrowing+64(FP), AX
	VMOVDQU      (AX), X11
	MOVQ         $0x06040200, AX
	VMOVQ        AX, X10
	VPMOVZXBD    X10, Y10            // the low halves of the lanes
	VPCMPEQQ     Y9, Y9, Y9          // -1
	MISSING

next:
	VMOVDQU  (SI), Y0
	VPCMPEQQ Y0, Y15, Y6
	VPSUBQ   Y14, Y0, Y0
	VPSRLVQ  Y13, Y0, Y0
	VPMULUDQ Y12, Y0, Y0 // a code has only the low half
	VPSUBQ   Y9, Y0, Y0
	VPANDN   Y0, Y6, Y0
	VPERMD   Y0, Y10, Y0
	VPSHUFB  X11, X0, X0
	VMOVDQU  X0, (DI)
	LEAQ     (DI)(DX*4), DI
	ADDQ     $32, SI
	SUBQ     $4, CX
	JNE      next

	VZEROUPPER
	RET

// func unpackAVX2(out []value.Value, codes *byte, base value.Value, shift, odd uint64, width int, widening *[32]byte)
TEXT ·unpackAVX2(SB), NOSPLIT, $0-72
	MOVQ         out_base+0(FP), DI
	MOVQ         out_len+8(FP), CX
	MOVQ         codes+24(FP), SI
	VPBROADCASTQ base+32(FP), Y14
	VPBROADCASTQ shift+40(FP), Y13
	VPBROADCASTQ odd+48(FP), Y12
	MOVQ         width+56(FP), DX
	MOVQ         widening+64(FP), AX
	VMOVDQU      (AX), Y11
	VPXOR        Y10, Y10, Y10
	MISSING

next:
	VBROADCASTI128 (SI), Y0
	VPSHUFB        Y11, Y0, Y0
	VPCMPEQQ       Y0, Y10, Y6
	VPMULUDQ       Y12, Y0, Y0
	VPSLLVQ        Y13, Y0, Y0
	VPADDQ         Y14, Y0, Y0
	VBLENDVPD      Y6, Y15, Y0, Y0
	VMOVDQU        Y0, (DI)
	LEAQ           (SI)(DX*4), SI
	ADDQ           $32, DI
	SUBQ           $4, CX
	JNE            next

	VZEROUPPER
	RET
