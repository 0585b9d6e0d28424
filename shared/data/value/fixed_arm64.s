//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// Go's assembler lacks the instructions that are written as words. Their comments put the result first.

// FIELD puts the next field's 16 digits in place, and loads its shuffle. V28 keeps the greatest digits,
// V29 every flag, and V30 the flags of the zeros.
#define FIELD(digits, shuffle) \
	LDPW  (R2), (R6, R7)                         \
	ADD   R3, R2                                 \
	SUB   R6, R7                                 \
	SUB   $2, R7                                 \
	CMP   $14, R7                                \
	BHI   done                                   \
	ADD   R1, R6                                 \
	VLD1  (R6), [digits.B16]                     \
	VCMEQ V16.B16, digits.B16, V8.B16            \
	WORD $0x0f0c8508 /* SHRN V8.8B, V8.8H, #4 */ \
	FMOVD F8, R6                                 \
	AND   R9, R6                                 \
	LSL   $2, R7, R10                            \
	LSL   R10, R11, R10                          \
	ORR   R6>>4, R10                             \
	RBIT  R10, R10                               \
	CLZ   R10, R10                               \
	BFI   $1, R7, $63, R6                        \
	ADD   R6<<8, R4, R6                          \
	ADD   R10<<2, R6                             \
	VLD1  (R6), [shuffle.B16]                    \
	VEOR  V17.B16, digits.B16, digits.B16        \
	VAND  V18.B16, shuffle.B16, V8.B16           \
	VTBL  V8.B16, [digits.B16], digits.B16       \
	VUMAX digits.B16, V28.B16, V28.B16           \
	VORR  shuffle.B16, V29.B16, V29.B16          \
	VCMEQ V27.B16, digits.B16, V8.B16            \
	VAND  V8.B16, shuffle.B16, V8.B16            \
	VORR  V8.B16, V30.B16, V30.B16

// JOIN turns the digits of two fields into V9: the whole part and the millionths of each.
#define JOIN(first, second) \
	VUZP1 second.B16, first.B16, V8.B16                \
	VUZP2 second.B16, first.B16, V9.B16                \
	WORD $0x4e369509 /* MLA V9.16B, V8.16B, V22.16B */ \
	VUSHR $8, V9.H8, V10.H8                            \
	VAND  V25.B16, V9.B16, V8.B16                      \
	WORD $0x4e77950a /* MLA V10.8H, V8.8H, V23.8H */   \
	VUSHR $16, V10.S4, V9.S4                           \
	VAND  V26.B16, V10.B16, V8.B16                     \
	WORD $0x4eb89509 // MLA V9.4S, V8.4S, V24.4S

// STORE makes two numbers of those, with the signs that their shuffles have.
#define STORE(first, second) \
	WORD $0x0ea12928 /* XTN V8.2S, V9.2D */           \
	VUSHR  $32, V9.D2, V9.D2                          \
	VSHL   $const_tagBits, V9.D2, V9.D2               \
	WORD $0x2eaf8109 /* UMLAL V9.2D, V8.2S, V15.2S */ \
	VZIP1  second.D2, first.D2, V8.D2                 \
	VCMTST V14.D2, V8.D2, V8.D2                       \
	VEOR   V8.B16, V9.B16, V9.B16                     \
	VSUB   V8.D2, V9.D2, V9.D2                        \
	VST1.P [V9.D2], 16(R0)

#define DUPLICATE(constant, to) MOVD $constant, R6; VDUP R6, to

// func fixedNEON(out []Value, data *byte, edges *uint32, stride int, shuffles *shuffleTable, marks, unpadded uint64) int
TEXT ·fixedNEON(SB), NOSPLIT, $0-80
	MOVD  out_base+0(FP), R0
	MOVD  out_len+8(FP), R8
	MOVD  data+24(FP), R1
	MOVD  edges+32(FP), R2
	MOVD  stride+40(FP), R3
	LSL   $2, R3
	MOVD  shuffles+48(FP), R4
	MOVD  marks+56(FP), R9
	MOVD  unpadded+64(FP), R6
	VDUP  R6, V21.B16
	VMOVI $0x2e, V16.B16
	MOVD  $0x2d, R6
	VMOV  R6, V16.B[0] // a minus, and then points
	VMOVI $0x30, V17.B16
	VMOVI $(const_zeroFlag+15), V18.B16
	VMOVI $9, V19.B16
	VMOVI $const_invalidFlag, V20.B16
	VMOVI $10, V22.B16
	DUPLICATE(100, V23.H8)
	DUPLICATE(10000, V24.S4)
	DUPLICATE(0xff, V25.H8)
	DUPLICATE(0xffff, V26.S4)
	DUPLICATE(const_negativeFlag, V14.D2)
	DUPLICATE(const_One, V15.S4)
	VMOVI $0, V27.B16
	MOVD  $1, R11
	MOVD  ZR, R5

next:
	VMOVI $0, V28.B16
	VMOVI $0, V29.B16
	VMOVI $0, V30.B16
	FIELD(V0, V4)
	FIELD(V1, V5)
	FIELD(V2, V6)
	FIELD(V3, V7)
	WORD $0x6e332f9c // UQSUB V28.16B, V28.16B, V19.16B
	VAND  V20.B16, V29.B16, V29.B16
	VAND  V21.B16, V30.B16, V30.B16
	VORR  V29.B16, V28.B16, V28.B16
	VORR  V30.B16, V28.B16, V28.B16
	WORD $0x6ebca79c // UMAXP V28.4S, V28.4S, V28.4S
	FMOVD F28, R6
	CBNZ  R6, done

	JOIN(V0, V1)
	STORE(V4, V5)
	JOIN(V2, V3)
	STORE(V6, V7)
	ADD $4, R5
	CMP R8, R5
	BNE next

done:
	MOVD R5, ret+72(FP)
	RET
