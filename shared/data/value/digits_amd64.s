//go:build !purego

#include "textflag.h"

// Each constant is a word, four times over.
#define CONSTANT(index, word) \
	DATA constants<>+(32*index)(SB)/8, $word;    \
	DATA constants<>+(32*index+8)(SB)/8, $word;  \
	DATA constants<>+(32*index+16)(SB)/8, $word; \
	DATA constants<>+(32*index+24)(SB)/8, $word

CONSTANT(0, 0x800000000000003f)  // Missing
CONSTANT(1, 63)                  // the tag
CONSTANT(2, 99999999999999)      // the most millionths
CONSTANT(3, 0x4330000000000000)  // 2^52, as a float
CONSTANT(4, 0x432fffffffffffff)  // 2^52 - 0.5
CONSTANT(5, 0x3eb0c6f7a0b5ed8d)  // 1e-6
CONSTANT(6, 1000000)
CONSTANT(7, 10)
CONSTANT(8, 109951163)           // 2^40 / 10000
CONSTANT(9, 10000)
CONSTANT(10, 0x0000147b0000147b) // 2^19 / 100
CONSTANT(11, 0x0000006400000064) // 100
CONSTANT(12, 0x199a199a199a199a) // 2^16 / 10
CONSTANT(13, 0x000a000a000a000a) // 10
CONSTANT(14, 0xff00000000000000) // the units
CONSTANT(15, 0x0101010101010101)
CONSTANT(16, 0x3030303030303030) // "00000000"
CONSTANT(17, 0x2d2d2d2d2d2d2d2d) // "--------"
CONSTANT(18, 0x303030303030302e) // ".0000000"
CONSTANT(19, 128)                // four slots
DATA constants<>+640(SB)/8, $9 // where the point is in each of the first four slots
DATA constants<>+648(SB)/8, $41
DATA constants<>+656(SB)/8, $73
DATA constants<>+664(SB)/8, $105
GLOBL constants<>(SB), RODATA, $672

#define K(index) (32*index)(R8)

// SPREAD is spreadDigits: it divides the halves, then the quarters, and then the eighths.
#define SPREAD(n, high, product) \
	VPMULUDQ K(8), n, high;        \
	VPSRLQ   $40, high, high;      \
	VPMULUDQ K(9), high, product;  \
	VPSUBQ   product, n, n;        \
	VPSLLQ   $32, n, n;            \
	VPOR     high, n, n;           \
	VPMULHUW K(10), n, high;       \
	VPSRLW   $3, high, high;       \
	VPMULLW  K(11), high, product; \
	VPSUBW   product, n, n;        \
	VPSLLD   $16, n, n;            \
	VPOR     high, n, n;           \
	VPMULHUW K(12), n, high;       \
	VPMULLW  K(13), high, product; \
	VPSUBW   product, n, n;        \
	VPSLLW   $8, n, n;             \
	VPOR     high, n, n

// SMEAR spreads the set bytes of a mask to one end of each word.
#define SMEAR(shift, mask, spare) \
	shift $8, mask, spare;   \
	VPOR  spare, mask, mask; \
	shift $16, mask, spare;  \
	VPOR  spare, mask, mask; \
	shift $32, mask, spare;  \
	VPOR  spare, mask, mask

// The work takes three loops, with the slots holding what passes between them, since the processor
// could not overlap the rounds of a single one.
//
// func putNumbersAVX2(slots *byte, spans *Span, column []Value) (skipped bool)
TEXT ·putNumbersAVX2(SB), NOSPLIT, $0-41
	MOVQ    slots+0(FP), DI
	MOVQ    spans+8(FP), DX
	MOVQ    column_base+16(FP), SI
	MOVQ    column_len+24(FP), CX
	SHLQ    $5, CX
	ADDQ    DI, CX // the end of the slots
	LEAQ    constants<>(SB), R8
	VPXOR   Y15, Y15, Y15
	VPXOR   Y14, Y14, Y14 // whether any was skipped
	VMOVDQU K(20), Y13

divide:
	VMOVDQU  (SI), Y0
	VPCMPEQQ K(0), Y0, Y10 // missing
	VPCMPGTQ Y0, Y15, Y11  // negative
	VPAND    K(1), Y0, Y12
	VPCMPGTQ Y15, Y12, Y12
	VPXOR    Y11, Y0, Y0
	VPSUBQ   Y11, Y0, Y0
	VPSRLQ   $6, Y0, Y0
	VPCMPGTQ K(2), Y0, Y1
	VPOR     Y1, Y12, Y12  // missing, or not a short fixed number
	VPANDN   Y12, Y10, Y10
	VPOR     Y10, Y14, Y14

	// Half a millionth more keeps the rounded quotient from falling short of a whole number.
	VPOR     K(3), Y0, Y1
	VSUBPD   K(4), Y1, Y1
	VMULPD   K(5), Y1, Y1
	VROUNDPD $9, Y1, Y1
	VADDPD   K(3), Y1, Y1
	VPXOR    K(3), Y1, Y1 // the whole part
	VPMULUDQ K(6), Y1, Y2
	VPSUBQ   Y2, Y0, Y0
	VPMULUDQ K(7), Y0, Y0 // the fraction, after a zero for the point
	VMOVDQU  Y1, (DI)
	VMOVDQU  Y0, 32(DI)
	VMOVDQU  Y11, 64(DI)
	VMOVDQU  Y12, 96(DI)
	ADDQ     $32, SI
	ADDQ     $128, DI
	CMPQ     DI, CX
	JNE      divide

	MOVQ slots+0(FP), DI

spread:
	VMOVDQU (DI), Y1
	VMOVDQU 32(DI), Y0
	SPREAD(Y1, Y2, Y3)
	SPREAD(Y0, Y4, Y5)
	VMOVDQU Y1, (DI)
	VMOVDQU Y0, 32(DI)
	ADDQ    $128, DI
	CMPQ    DI, CX
	JNE     spread

	MOVQ slots+0(FP), DI

trim:
	VMOVDQU (DI), Y1
	VMOVDQU 32(DI), Y0
	VMOVDQU 64(DI), Y11
	VMOVDQU 96(DI), Y12

	VPCMPGTB Y15, Y1, Y2
	VPOR     K(14), Y2, Y2
	SMEAR(VPSLLQ, Y2, Y3)
	VPCMPGTB Y15, Y0, Y4
	SMEAR(VPSRLQ, Y4, Y5)

	// All leading zeros become minus signs, of which a negative number's span takes in one.
	VPOR         K(16), Y1, Y1
	VMOVDQU      K(17), Y3
	VPBLENDVB    Y2, Y1, Y3, Y1
	VPOR         K(18), Y0, Y0
	VPUNPCKLQDQ  Y0, Y1, Y5
	VPUNPCKHQDQ  Y0, Y1, Y6
	MOVB         $'-', (DI)
	VMOVDQU      X5, 1(DI)
	MOVB         $'-', 32(DI)
	VMOVDQU      X6, 33(DI)
	MOVB         $'-', 64(DI)
	VEXTRACTI128 $1, Y5, 65(DI)
	MOVB         $'-', 96(DI)
	VEXTRACTI128 $1, Y6, 97(DI)

	VPAND   K(15), Y2, Y2
	VPSADBW Y15, Y2, Y2
	VPSUBQ  Y2, Y13, Y2
	VPADDQ  Y11, Y2, Y2
	VPAND   K(15), Y4, Y4
	VPSADBW Y15, Y4, Y4
	VPADDQ  Y13, Y4, Y4
	VPSLLQ  $32, Y4, Y4
	VPOR    Y4, Y2, Y2
	VPANDN  Y2, Y12, Y2
	VMOVDQU Y2, (DX)

	VPADDQ K(19), Y13, Y13
	ADDQ   $32, DX
	ADDQ   $128, DI
	CMPQ   DI, CX
	JNE    trim

	VPTEST Y14, Y14
	SETNE  skipped+40(FP)
	VZEROUPPER
	RET
