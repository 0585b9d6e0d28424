//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// func joinAVX2(out *byte, views []cellsView, rows int) (length int)
TEXT ·joinAVX2(SB), NOSPLIT, $0-48
	MOVQ  out+0(FP), DI
	MOVQ  views_base+8(FP), SI
	MOVQ  views_len+16(FP), R11
	IMULQ $cellsView__size, R11
	ADDQ  SI, R11
	MOVQ  rows+32(FP), CX
	XORQ  R9, R9

row:
	MOVQ SI, BX

cell:
	MOVQ    cellsView_spans(BX), R8
	MOVL    (R8)(R9*8), AX
	MOVL    4(R8)(R9*8), DX
	SUBL    AX, DX
	ADDQ    cellsView_data(BX), AX
	VMOVDQU (AX), Y0
	VMOVDQU Y0, (DI)
	CMPL    DX, $32
	JA      long

copied:
	MOVBLZX cellsView_after(BX), R10
	MOVB    R10, (DI)(DX*1)
	LEAQ    1(DI)(DX*1), DI
	ADDQ    $cellsView__size, BX
	CMPQ    BX, R11
	JNE     cell
	INCQ    R9
	CMPQ    R9, CX
	JNE     row

	SUBQ out+0(FP), DI
	MOVQ DI, length+40(FP)
	VZEROUPPER
	RET

long:
	MOVQ $32, R10

more:
	VMOVDQU (AX)(R10*1), Y0
	VMOVDQU Y0, (DI)(R10*1)
	ADDQ    $32, R10
	CMPQ    R10, DX
	JB      more
	JMP     copied
