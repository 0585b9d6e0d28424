//go:build !purego

#include "textflag.h"

#define BROADCAST(constant, x, y) \
	MOVL         constant, AX \
	VMOVD        AX, x        \
	VPBROADCASTB x, y

// HALF describes 32 bytes, as the low or the high half of each of the chunk's masks.
#define HALF(in, out) \
	VMOVDQU   in(SI), Y0     \
	VPOR      Y0, Y13, Y13   \
	VPMINUB   Y0, Y14, Y14   \
	VPCMPEQB  Y0, Y8, Y1     \
	VPCMPEQB  Y0, Y9, Y2     \
	VPCMPEQB  Y0, Y10, Y3    \
	VPCMPEQB  Y0, Y11, Y4    \
	VPCMPEQB  Y0, Y12, Y5    \
	VPOR      Y1, Y2, Y1     \
	VPOR      Y1, Y3, Y1     \
	VPMOVMSKB Y1, AX         \
	VPMOVMSKB Y3, BX         \
	VPMOVMSKB Y4, DX         \
	VPMOVMSKB Y5, R11        \
	MOVL      AX, out(DI)    \
	MOVL      BX, 8+out(DI)  \
	MOVL      DX, 16+out(DI) \
	MOVL      R11, 24+out(DI) \
	POPCNTL   BX, BX         \
	ADDQ      BX, R8         \
	ORQ       DX, R9         \
	ORQ       R11, R10

// func classifyAVX2(data []byte, chunks []chunk, delimiter, other byte) (lineFeeds int, returns, quotes, nonASCII, nuls uint64)
TEXT ·classifyAVX2(SB), NOSPLIT, $0-96
	MOVQ    data_base+0(FP), SI
	MOVQ    chunks_base+24(FP), DI
	MOVQ    chunks_len+32(FP), CX
	MOVBLZX delimiter+48(FP), BX
	MOVBLZX other+49(FP), DX
	BROADCAST(BX, X8, Y8)
	BROADCAST(DX, X9, Y9)
	BROADCAST($0x0a, X10, Y10)
	BROADCAST($0x0d, X11, Y11)
	BROADCAST($0x22, X12, Y12)
	VPXOR   Y13, Y13, Y13 // every byte
	VMOVDQA Y10, Y14      // the least byte
	XORQ    R8, R8
	XORQ    R9, R9
	XORQ    R10, R10

next:
	HALF(0, 0)
	HALF(32, 4)
	ADDQ $64, SI
	ADDQ $32, DI
	DECQ CX
	JNZ  next

	VPMOVMSKB Y13, AX
	MOVQ      R8, lineFeeds+56(FP)
	MOVQ      R9, returns+64(FP)
	MOVQ      R10, quotes+72(FP)
	MOVQ      AX, nonASCII+80(FP)
	VPXOR     Y0, Y0, Y0
	VPCMPEQB  Y0, Y14, Y14
	VPMOVMSKB Y14, AX
	MOVQ      AX, nuls+88(FP)
	VZEROUPPER
	RET

// PLAIN describes 32 bytes, as the low or the high half of the chunk's separators.
#define PLAIN(in, out) \
	VMOVDQU   in(SI), Y0   \
	VPOR      Y0, Y13, Y13 \
	VPSHUFB   Y0, Y11, Y3  \
	VPCMPEQB  Y0, Y3, Y3   \
	VPOR      Y3, Y12, Y12 \
	VPCMPEQB  Y0, Y8, Y1   \
	VPCMPEQB  Y0, Y10, Y2  \
	VPOR      Y1, Y2, Y1   \
	VPMOVMSKB Y1, AX       \
	MOVL      AX, out(DI)  \
	VPSUBB    Y2, Y4, Y4

// func classifyPlainAVX2(data []byte, chunks []chunk, delimiter byte) (lineFeeds int, rare, nonASCII uint64)
TEXT ·classifyPlainAVX2(SB), NOSPLIT, $0-80
	MOVQ           data_base+0(FP), SI
	MOVQ           chunks_base+24(FP), DI
	MOVQ           chunks_len+32(FP), CX
	MOVBLZX        delimiter+48(FP), BX
	BROADCAST(BX, X8, Y8)
	BROADCAST($0x0a, X10, Y10)
	VBROADCASTI128 ·rareBytes(SB), Y11
	VPXOR          Y9, Y9, Y9
	VPXOR          Y12, Y12, Y12 // the rare bytes
	VPXOR          Y13, Y13, Y13 // every byte
	VPXOR          Y14, Y14, Y14 // the count of line feeds

stretch:
	VPXOR Y4, Y4, Y4 // the same in bytes, for up to 64 chunks

next:
	PLAIN(0, 0)
	PLAIN(32, 4)
	ADDQ    $64, SI
	ADDQ    $32, DI
	DECQ    CX
	TESTB   $63, CX
	JNZ     next
	VPSADBW Y9, Y4, Y4
	VPADDQ  Y4, Y14, Y14
	TESTQ   CX, CX
	JNZ     stretch

	VEXTRACTI128 $1, Y14, X0
	VPADDQ       X0, X14, X14
	VPSRLDQ      $8, X14, X0
	VPADDQ       X0, X14, X14
	VMOVQ        X14, lineFeeds+56(FP)
	VPMOVMSKB    Y12, AX
	MOVQ         AX, rare+64(FP)
	VPMOVMSKB    Y13, AX
	MOVQ         AX, nonASCII+72(FP)
	VZEROUPPER
	RET

// LOWEST writes the edge of the mask's lowest bit, and clears that bit.
#define LOWEST(out) \
	TZCNTQ AX, DX \
	BLSRQ  AX, AX \
	ADDL   R9, DX \
	MOVL   DX, out(DI)

// LISTED writes the edges of the bits in DX, which are eight at most, by table.
#define LISTED(base) \
	VPMOVZXBD (R8)(DX*8), Y2 \
	VPADDD    base, Y2, Y2   \
	VMOVDQU   Y2, (DI)       \
	LEAQ      (DI)(BX*4), DI

// SIXTEEN writes the edges of a quarter of the mask.
#define SIXTEEN(in, crowded, written) \
	MOVWLZX in(SI), DX \
	POPCNTL DX, BX     \
	CMPL    BX, $8     \
	JA      crowded    \
written:               \
	LISTED(Y0)         \
	VPADDD  Y1, Y0, Y0

// CROWDED writes those of the quarter's first byte, and leaves the second to SIXTEEN.
#define CROWDED(in, written) \
	MOVBLZX in(SI), DX  \
	POPCNTL DX, BX      \
	LISTED(Y0)          \
	MOVWLZX in(SI), DX  \
	ANDL    $0xff00, DX \
	POPCNTL DX, BX      \
	JMP     written

// func flattenByTable(chunks []chunk, edges []uint32, positions *[1 << 16]uint64) int
TEXT ·flattenByTable(SB), NOSPLIT, $0-64
	MOVQ         chunks_base+0(FP), SI
	MOVQ         chunks_len+8(FP), CX
	MOVQ         edges_base+24(FP), DI
	MOVQ         positions+48(FP), R8
	MOVL         $16, AX
	VMOVD        AX, X1
	VPBROADCASTD X1, Y1
	MOVL         $1, R9
	XORL         R10, R10 // how many more chunks count as dense
	MOVL         $32, R11

next:
	MOVQ    (SI), AX
	POPCNTQ AX, BX
	CMPQ    BX, $4
	CMOVQHI R11, R10 // so that chunks of about 4 all take the same branch
	DECQ    R10
	JGE     dense
	LOWEST(0)
	LOWEST(4)
	LOWEST(8)
	LOWEST(12)
	LEAQ    (DI)(BX*4), DI
	JMP     step

dense:
	VMOVD        R9, X0
	VPBROADCASTD X0, Y0
	SIXTEEN(0, crowded0, written0)
	SIXTEEN(2, crowded2, written2)
	SIXTEEN(4, crowded4, written4)
	SIXTEEN(6, crowded6, written6)

step:
	ADDL $64, R9
	ADDQ $32, SI
	DECQ CX
	JNZ  next

	SUBQ edges_base+24(FP), DI
	SHRQ $2, DI
	MOVQ DI, ret+56(FP)
	VZEROUPPER
	RET

crowded0:
	CROWDED(0, written0)

crowded2:
	CROWDED(2, written2)

crowded4:
	CROWDED(4, written4)

crowded6:
	CROWDED(6, written6)
