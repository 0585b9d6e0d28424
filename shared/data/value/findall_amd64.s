//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// FETCH asks for the bucket of the probe at an address.
#define FETCH(probe) \
	MOVL       probe, AX \
	SHLQ       $6, AX    \
	PREFETCHT0 (R8)(AX*1)

// func probeAVX2(out *Value, buckets []bucket, probes []shortProbe) int
TEXT ·probeAVX2(SB), NOSPLIT, $0-64
	MOVQ out+0(FP), DI
	MOVQ buckets_base+8(FP), R8
	MOVQ buckets_len+16(FP), R9
	DECL R9
	MOVQ probes_base+32(FP), SI
	MOVQ probes_len+40(FP), CX
	MOVQ SI, R10 // where the next probe that goes on is put
	XORQ R11, R11
	XORQ BX, BX

first:
	FETCH(shortProbe_bucket(SI)(BX*1))
	ADDQ $shortProbe__size, BX
	CMPQ BX, $(const_probesAhead*shortProbe__size)
	JNE  first

next:
	FETCH((const_probesAhead*shortProbe__size+shortProbe_bucket)(SI))
	MOVL         shortProbe_bucket(SI), BX
	MOVL         shortProbe_row(SI), R12
	VMOVDQU      (SI), X2
	VPBROADCASTQ (SI), Y0
	VPBROADCASTQ 8(SI), Y1
	LEAL         1(BX), R13
	SHLQ         $6, BX
	VPCMPEQQ     bucket_lows(R8)(BX*1), Y0, Y0
	VPCMPEQQ     bucket_highs(R8)(BX*1), Y1, Y1
	VPAND        Y0, Y1, Y0
	VMOVMSKPD    Y0, AX
	ORL          $8, AX
	TZCNTL       AX, AX
	ADDQ         R8, BX
	MOVL         bucket_entries(BX)(AX*4), AX
	LEAQ         -1(AX), DX
	MOVQ         DX, (DI)(R12*8)
	ADDQ         $shortProbe__size, SI

	ANDL    R9, R13
	VMOVDQU X2, (R10)
	MOVL    R13, shortProbe_bucket(R10)
	MOVL    R12, shortProbe_row(R10)
	ADDL    $1, AX // which carries if the bucket has overflowed
	SBBQ    DX, DX
	SUBQ    DX, R11
	ANDL    $shortProbe__size, DX
	ADDQ    DX, R10
	DECQ    CX
	JNZ     next

	MOVQ R11, ret+56(FP)
	VZEROUPPER
	RET
