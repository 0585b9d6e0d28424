//go:build !purego

#include "textflag.h"

// func compareAVX2(out []value.Value, left, right *value.Value, constants *[5]value.Value) int
TEXT ·compareAVX2(SB), NOSPLIT, $0-56
	MOVQ         out_base+0(FP), DI
	MOVQ         out_len+8(FP), CX
	MOVQ         left+24(FP), SI
	MOVQ         right+32(FP), DX
	MOVQ         constants+40(FP), BX
	VPBROADCASTQ (BX), Y8    // missing
	VPBROADCASTQ 8(BX), Y9   // the mask
	VPBROADCASTQ 16(BX), Y10 // the result for equal words
	VPBROADCASTQ 24(BX), Y11 // how that for a lesser one differs
	VPBROADCASTQ 32(BX), Y12 // and that for a greater one
	XORQ         AX, AX

next:
	VMOVDQU  (SI)(AX*8), Y0
	VMOVDQU  (DX)(AX*8), Y1
	VPCMPEQQ Y8, Y0, Y2
	VPCMPEQQ Y8, Y1, Y3
	VPOR     Y3, Y2, Y2
	VPOR     Y1, Y0, Y3
	VPANDN   Y3, Y2, Y3
	VPTEST   Y9, Y3
	JNZ      done

	VPCMPGTQ  Y0, Y1, Y3
	VPCMPGTQ  Y1, Y0, Y4
	VPAND     Y11, Y3, Y3
	VPAND     Y12, Y4, Y4
	VPOR      Y4, Y3, Y3
	VPXOR     Y10, Y3, Y3
	VBLENDVPD Y2, Y8, Y3, Y3
	VMOVDQU   Y3, (DI)(AX*8)
	ADDQ      $4, AX
	CMPQ      AX, CX
	JNE       next

done:
	MOVQ AX, ret+48(FP)
	VZEROUPPER
	RET

// func decideAVX2(out []value.Value, left, right *value.Value, decisive value.Value)
TEXT ·decideAVX2(SB), NOSPLIT, $0-48
	MOVQ         out_base+0(FP), DI
	MOVQ         out_len+8(FP), CX
	MOVQ         left+24(FP), SI
	MOVQ         right+32(FP), DX
	VPBROADCASTQ decisive+40(FP), Y8
	XORQ         AX, AX

next:
	VMOVDQU   (SI)(AX*8), Y0
	VMOVDQU   (DX)(AX*8), Y1
	VPCMPEQQ  Y8, Y0, Y2
	VPCMPEQQ  Y8, Y1, Y3
	VPOR      Y3, Y2, Y2
	VPOR      Y1, Y0, Y0     // a missing word has the bits of both the others
	VBLENDVPD Y2, Y8, Y0, Y0
	VMOVDQU   Y0, (DI)(AX*8)
	ADDQ      $4, AX
	CMPQ      AX, CX
	JNE       next
	VZEROUPPER
	RET

// func chooseAVX2(out []value.Value, conditions, yes, no *value.Value)
TEXT ·chooseAVX2(SB), NOSPLIT, $0-48
	MOVQ out_base+0(FP), DI
	MOVQ out_len+8(FP), CX
	MOVQ conditions+24(FP), SI
	MOVQ yes+32(FP), DX
	MOVQ no+40(FP), BX
	XORQ AX, AX

next:
	VMOVDQU   (SI)(AX*8), Y0
	VMOVDQU   (BX)(AX*8), Y1
	VPSLLQ    $63, Y0, Y2
	VBLENDVPD Y2, (DX)(AX*8), Y1, Y1
	VBLENDVPD Y0, Y0, Y1, Y1         // a missing condition, the only negative one, stays
	VMOVDQU   Y1, (DI)(AX*8)
	ADDQ      $4, AX
	CMPQ      AX, CX
	JNE       next
	VZEROUPPER
	RET

// func fillGapsAVX2(out []value.Value, from *value.Value, missing value.Value)
TEXT ·fillGapsAVX2(SB), NOSPLIT, $0-40
	MOVQ         out_base+0(FP), DI
	MOVQ         out_len+8(FP), CX
	MOVQ         from+24(FP), SI
	VPBROADCASTQ missing+32(FP), Y8
	XORQ         AX, AX

next:
	VMOVDQU   (DI)(AX*8), Y0
	VPCMPEQQ  Y8, Y0, Y1
	VBLENDVPD Y1, (SI)(AX*8), Y0, Y0
	VMOVDQU   Y0, (DI)(AX*8)
	ADDQ      $4, AX
	CMPQ      AX, CX
	JNE       next
	VZEROUPPER
	RET
