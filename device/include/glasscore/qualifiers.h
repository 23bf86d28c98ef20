// The keywords that the vendor's compiler has built in. The toolchain includes this before every source.
#pragma once

// The rewriter reads each keyword and removes it. To an editor or a plain C++ compiler they mean nothing.
#ifdef GLASSCORE_REWRITE
#define GLASSCORE_KEYWORD(spelling) spelling
#else
#define GLASSCORE_KEYWORD(spelling)
#endif

#define __global__ GLASSCORE_KEYWORD(__global__)
#define __aicore__ GLASSCORE_KEYWORD(__aicore__)
#define __host__ GLASSCORE_KEYWORD(__host__)
#define __host_aicore__ __host__ __aicore__
#define __vector__ GLASSCORE_KEYWORD(__vector__)
#define __cube__ GLASSCORE_KEYWORD(__cube__)
#define __mix__(cube, vector) GLASSCORE_KEYWORD(__mix__(cube, vector))

#define __gm__ GLASSCORE_KEYWORD(__gm__)
#define __ubuf__ GLASSCORE_KEYWORD(__ubuf__)
#define __cbuf__ GLASSCORE_KEYWORD(__cbuf__)
#define __ca__ GLASSCORE_KEYWORD(__ca__)
#define __cb__ GLASSCORE_KEYWORD(__cb__)
#define __cc__ GLASSCORE_KEYWORD(__cc__)
#define __fbuf__ GLASSCORE_KEYWORD(__fbuf__)

#define __kfc_workspace__ GLASSCORE_KEYWORD(__kfc_workspace__)

// Launches never overlap here.
#define __schedmode__(mode)
#define __forceinline__ inline
