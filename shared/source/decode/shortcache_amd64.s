//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// FIELD leaves the field's start in AX, and in BX the offset of the mask after its own.
#define FIELD(longest) \
	MOVL (R8), AX         \
	MOVL 4(R8), BX        \
	SUBL AX, BX           \
	CMPL BX, $(longest+1) \
	JA   done             \
	SHLL $5, BX

// SLOT turns the hash in BX into its entry's offset.
#define SLOT \
	SHRXQ R12, BX, BX \
	SHLQ  $5, BX

// FOUND takes the meaning of the entry at BX.
#define FOUND(loop) \
	MOVQ shortEntry_meaning(R10)(BX*1), AX \
	MOVQ AX, (DI)(CX*8)                  \
	ADDQ R9, R8                          \
	INCQ CX                              \
	JNZ  loop                            \
	JMP  done

// func findAVX2(out []value.Value, data *byte, edges *uint32, stride int, r *shortCache, masks *[25][4]uint64) int
TEXT ·findAVX2(SB), NOSPLIT, $0-72
	MOVQ out_base+0(FP), DI
	MOVQ out_len+8(FP), CX
	LEAQ (DI)(CX*8), DI
	NEGQ CX                       // rows count up to zero
	MOVQ data+24(FP), SI
	MOVQ edges+32(FP), R8
	MOVQ stride+40(FP), R9
	SHLQ $2, R9
	MOVQ r+48(FP), AX
	MOVQ shortCache_entries(AX), R10
	MOVQ shortCache_shift(AX), R12
	MOVQ masks+56(FP), R11
	MOVQ $const_firstFactor, R13
	MOVQ $const_lineFeeds, DX
	MOVQ shortCache_words(AX), BX
	CMPQ BX, $1
	JGT  severalWords
	PCALIGN $32

narrow:
	FIELD(8)
	MOVQ  (SI)(AX*1), AX
	XORQ  DX, AX
	ANDQ  -32(R11)(BX*1), AX
	MOVQ  AX, BX
	IMULQ R13, BX
	SLOT
	CMPQ  AX, (R10)(BX*1)
	JNE   narrowSecond

narrowFound:
	FOUND(narrow)

narrowSecond:
	XORQ $32, BX
	CMPQ AX, (R10)(BX*1)
	JEQ  narrowFound
	JMP  done

severalWords:
	VMOVQ        DX, X1
	VPBROADCASTQ X1, Y1
	MOVQ         $const_secondFactor, DX
	CMPQ         BX, $2
	JGT          threeWords
	PCALIGN      $32

wide:
	FIELD(16)
	VPXOR   (SI)(AX*1), X1, X0
	VPAND   -32(R11)(BX*1), X0, X0
	VMOVQ   X0, BX
	VPEXTRQ $1, X0, AX
	IMULQ   R13, BX
	IMULQ   DX, AX
	ADDQ    AX, BX
	SLOT
	VPXOR   (R10)(BX*1), X0, X2
	VPTEST  X2, X2
	JNZ     wideSecond

wideFound:
	FOUND(wide)

wideSecond:
	XORQ   $32, BX
	VPXOR  (R10)(BX*1), X0, X2
	VPTEST X2, X2
	JZ     wideFound
	JMP    done

threeWords:
	VMOVDQU (24*32)(R11), Y3 // which leaves an entry's meaning out
	MOVQ    $const_thirdFactor, R14
	PCALIGN $32

widest:
	FIELD(24)
	VPXOR        (SI)(AX*1), Y1, Y0
	VPAND        -32(R11)(BX*1), Y0, Y0
	VMOVQ        X0, BX
	VPEXTRQ      $1, X0, AX
	VEXTRACTI128 $1, Y0, X2
	IMULQ        R13, BX
	IMULQ        DX, AX
	ADDQ         AX, BX
	VMOVQ        X2, AX
	IMULQ        R14, AX
	ADDQ         AX, BX
	SLOT
	VPXOR        (R10)(BX*1), Y0, Y2
	VPTEST       Y3, Y2
	JNZ          widestSecond

widestFound:
	FOUND(widest)

widestSecond:
	XORQ   $32, BX
	VPXOR  (R10)(BX*1), Y0, Y2
	VPTEST Y3, Y2
	JZ     widestFound

done:
	VZEROUPPER
	ADDQ out_len+8(FP), CX
	MOVQ CX, ret+64(FP)
	RET
