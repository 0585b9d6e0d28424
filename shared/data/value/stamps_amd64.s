//go:build !purego

#include "textflag.h"

// A stamp is loaded as its head, bytes 0 to 15, and its tail, bytes 3 to 18.

// "0000-00-00 00:00"
DATA headZeros<>+0(SB)/8, $0x2d30302d30303030
DATA headZeros<>+8(SB)/8, $0x30303a3030203030
GLOBL headZeros<>(SB), RODATA|NOPTR, $16

// "0-00-00 00:00:00"
DATA tailZeros<>+0(SB)/8, $0x2030302d30302d30
DATA tailZeros<>+8(SB)/8, $0x30303a30303a3030
GLOBL tailZeros<>(SB), RODATA|NOPTR, $16

// How far each byte may differ from those: 9 for a digit, 0 for a mark.
DATA headLimits<>+0(SB)/8, $0x0009090009090909
DATA headLimits<>+8(SB)/8, $0x0909000909000909
GLOBL headLimits<>(SB), RODATA|NOPTR, $16

// The same for the tail.
DATA tailLimits<>+0(SB)/8, $0xff09090009090009
DATA tailLimits<>+8(SB)/8, $0x0909000909000909
GLOBL tailLimits<>(SB), RODATA|NOPTR, $16

// Where the digits are of: second, minute, hour, day, year of the century, century, month.
DATA headDigits<>+0(SB)/8, $0x09080c0b0f0e8080
DATA headDigits<>+8(SB)/8, $0x8080060501000302
GLOBL headDigits<>(SB), RODATA|NOPTR, $16

// The same for the tail, which has the second.
DATA tailDigits<>+0(SB)/8, $0x8080808080800f0e
DATA tailDigits<>+8(SB)/8, $0x8080808080808080
GLOBL tailDigits<>(SB), RODATA|NOPTR, $16

// The weights of two digits.
DATA tens<>+0(SB)/8, $0x010a010a010a010a
DATA tens<>+8(SB)/8, $0x010a010a010a010a
GLOBL tens<>(SB), RODATA|NOPTR, $16

// The least of each of the seven numbers.
DATA least<>+0(SB)/8, $0x0001000000000000
DATA least<>+8(SB)/8, $0x0000000100010000
GLOBL least<>(SB), RODATA|NOPTR, $16

// How much greater each may be. The day goes by its month.
DATA spans<>+0(SB)/8, $0x00000017003b003b
DATA spans<>+8(SB)/8, $0x0000000b00620063
GLOBL spans<>(SB), RODATA|NOPTR, $16

// These join them into: minute and second, day and hour, year, month.
DATA weights<>+0(SB)/8, $0x0020000100400001
DATA weights<>+8(SB)/8, $0x0000000100640001
GLOBL weights<>(SB), RODATA|NOPTR, $16

// The places of those four in their halves of a Value, before the last shift.
DATA shifts<>+0(SB)/8, $0x0000000000000014
DATA shifts<>+8(SB)/8, $0x0000000a0000000e
GLOBL shifts<>(SB), RODATA|NOPTR, $16

// What is left of a T where a space was expected.
DATA letter<>+0(SB)/8, $0
DATA letter<>+8(SB)/8, $0x0000000000740000
GLOBL letter<>(SB), RODATA|NOPTR, $16

// This moves the month to the day's place, in each of two stamps. The other places get the high byte of the minute, a zero.
DATA monthAtDay<>+0(SB)/8, $0x030c030303030303
DATA monthAtDay<>+8(SB)/8, $0x0303030303030303
DATA monthAtDay<>+16(SB)/8, $0x030c030303030303
DATA monthAtDay<>+24(SB)/8, $0x0303030303030303
GLOBL monthAtDay<>(SB), RODATA|NOPTR, $32

// Each month's length less one, from January at 1.
DATA daySpans<>+0(SB)/8, $0x1e1d1e1d1e1b1e00
DATA daySpans<>+8(SB)/8, $0x0000001e1d1e1d1e
GLOBL daySpans<>(SB), RODATA|NOPTR, $16

// LOAD takes the next field's head and tail. It goes to unusual for any length but a bare stamp's.
#define LOAD(head, tail, unusual, sized, loaded) \
	MOVL    (R8), AX          \
	MOVL    4(R8), BX         \
	ADDQ    R9, R8            \
	SUBL    AX, BX            \
	CMPL    BX, $20           \
	JNE     unusual           \
sized:                        \
	VMOVDQU (SI)(AX*1), head  \
	VMOVDQU 3(SI)(AX*1), tail \
loaded:

// UNUSUAL takes the ending or a CR after a stamp, and gives a date a clock of zeros.
#define UNUSUAL(head, tail, date, sized, loaded) \
	CMPL     BX, $11                     \
	JEQ      date                        \
	CMPL     BX, $21                     \
	JNE      done                        \
	CMPB     19(SI)(AX*1), DX            \
	JEQ      sized                       \
	CMPB     19(SI)(AX*1), $0x0d         \
	JEQ      sized                       \
	JMP      done                        \
date:                                    \
	VPBLENDW $0x1f, (SI)(AX*1), X4, head \
	VMOVDQA  X5, tail                    \
	JMP      loaded

// func stampsAVX2(out []Value, data *byte, edges *uint32, stride int, ending byte) int
TEXT ·stampsAVX2(SB), NOSPLIT, $0-64
	MOVQ           out_base+0(FP), DI
	MOVQ           out_len+8(FP), R10
	MOVQ           data+24(FP), SI
	MOVQ           edges+32(FP), R8
	MOVQ           stride+40(FP), R9
	SHLQ           $2, R9
	MOVBLZX        ending+48(FP), DX
	VBROADCASTI128 headZeros<>(SB), Y4
	VBROADCASTI128 tailZeros<>(SB), Y5
	VBROADCASTI128 headLimits<>(SB), Y6
	VBROADCASTI128 tailLimits<>(SB), Y7
	VBROADCASTI128 headDigits<>(SB), Y8
	VBROADCASTI128 tailDigits<>(SB), Y9
	VBROADCASTI128 tens<>(SB), Y10
	VBROADCASTI128 least<>(SB), Y11
	VBROADCASTI128 spans<>(SB), Y12
	VBROADCASTI128 weights<>(SB), Y13
	VBROADCASTI128 shifts<>(SB), Y14
	VBROADCASTI128 letter<>(SB), Y15
	XORQ           CX, CX

next:
	LOAD(X0, X1, firstUnusual, firstSized, firstLoaded)
	LOAD(X2, X3, secondUnusual, secondSized, secondLoaded)
	VINSERTI128    $1, X2, Y0, Y0
	VINSERTI128    $1, X3, Y1, Y1
	VPXOR          Y4, Y0, Y0
	VPXOR          Y5, Y1, Y1
	VPCMPEQB       Y15, Y0, Y2
	VPANDN         Y0, Y2, Y0
	VPSUBUSB       Y6, Y0, Y2 // what is wrong
	VPSUBUSB       Y7, Y1, Y3
	VPOR           Y3, Y2, Y2
	VPSHUFB        Y8, Y0, Y0
	VPSHUFB        Y9, Y1, Y1
	VPOR           Y1, Y0, Y0
	VPMADDUBSW     Y10, Y0, Y0
	VPSHUFB        monthAtDay<>(SB), Y0, Y1
	VBROADCASTI128 daySpans<>(SB), Y3
	VPSHUFB        Y1, Y3, Y1
	VPOR           Y12, Y1, Y1
	VPSUBW         Y11, Y0, Y3
	VPSUBUSW       Y1, Y3, Y3
	VPOR           Y3, Y2, Y2
	VPTEST         Y2, Y2
	JNZ            done

	VPMADDWD Y13, Y0, Y0
	VPSLLVD  Y14, Y0, Y0
	VPSHUFD  $0xa8, Y0, Y1 // the year joins the high half,
	VPSHUFD  $0xfc, Y0, Y2 // and so does the month
	VPOR     Y1, Y0, Y0
	VPOR     Y2, Y0, Y0
	VPSLLQ   $3, Y0, Y0    // past the mark
	VPERMQ   $0x08, Y0, Y0
	VMOVDQU  X0, (DI)(CX*8)
	ADDQ     $2, CX
	CMPQ     CX, R10
	JNE      next

done:
	MOVQ CX, ret+56(FP)
	VZEROUPPER
	RET

firstUnusual:
	UNUSUAL(X0, X1, firstDate, firstSized, firstLoaded)

secondUnusual:
	UNUSUAL(X2, X3, secondDate, secondSized, secondLoaded)
