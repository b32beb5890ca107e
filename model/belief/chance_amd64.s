#include "textflag.h"

// func multiplyAVX(product, terms, weights, scales *float64, histories, width, targets int)
TEXT ·multiplyAVX(SB), NOSPLIT, $0-56
	MOVQ product+0(FP), DI
	MOVQ weights+16(FP), DX
	MOVQ scales+24(FP), R10
	MOVQ histories+32(FP), R11
	MOVQ width+40(FP), R8
	MOVQ targets+48(FP), R9

history:
	VBROADCASTSD (R10), Y4
	MOVQ         terms+8(FP), SI
	MOVQ         R8, CX

stretch:
	VMOVUPD (SI), Y0
	VMOVUPD 32(SI), Y1
	VMOVUPD 64(SI), Y2
	MOVQ    SI, BX
	XORQ    AX, AX

weight:
	LEAQ         (BX)(R8*8), BX
	VBROADCASTSD (DX)(AX*8), Y3
	VFMADD231PD  (BX), Y3, Y0
	VFMADD231PD  32(BX), Y3, Y1
	VFMADD231PD  64(BX), Y3, Y2
	INCQ         AX
	CMPQ         AX, R9
	JLT          weight

	VMULPD  Y4, Y0, Y0
	VMULPD  Y4, Y1, Y1
	VMULPD  Y4, Y2, Y2
	VMULPD  (DI), Y0, Y0
	VMULPD  32(DI), Y1, Y1
	VMULPD  64(DI), Y2, Y2
	VMOVUPD Y0, (DI)
	VMOVUPD Y1, 32(DI)
	VMOVUPD Y2, 64(DI)
	ADDQ    $96, SI
	ADDQ    $96, DI
	SUBQ    $12, CX
	JGT     stretch

	LEAQ (DX)(R9*8), DX
	ADDQ $8, R10
	DECQ R11
	JNZ  history
	VZEROUPPER
	RET
