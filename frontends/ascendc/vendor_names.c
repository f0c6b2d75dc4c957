/* vendor_names.c - the names and headers that the vendor documents, as shell patterns. Whether
 * ascsim has one is not recorded here: that is read from our headers when it matters. */
#include "frontends/ascendc/vendor_names.h"

#include "base/text.h"
#include "base/util.h"
#include "isa/ops.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

// clang-format off
static const char basic_api[] =
    "*RepeatParams BinaryConfig BinaryDefaultType Abs AbsSub Add AddC AddDeqRelu AddRelu AddReluCast AddrReg Adds AllocEventID "
    "AllocMessage AllocMutexID AllocTensor And Ands Arange Arrive AssignQueue AtomicAdd AtomicCas "
    "AtomicExch AtomicMax AtomicMin Axpy BilinearInterpolation BinaryRepeatParams BlockReduceMax "
    "BlockReduceMin BlockReduceSum Brcb BroadCastVecToMM Capacity Cast CastDeq CastDequant "
    "CeilDivision CheckLocalMemoryIA ClearSpr Compare CompareScalar Compares Conv2D Coord "
    "Coordinate Copy Coshape Cosize CountBitsCntSameAsSignBit CountLeadingZero Crd2Idx "
    "CreateCubeResGroup CreateVecIndex CrossCoreSetFlag CrossCoreWaitFlag CubeResGroupHandle "
    "DataCacheCleanAndInvalid DataCachePreload DataCopy DataCopy*Params DataCopyPad "
    "DataSyncBarrier DeInterleave DeNormMin DeQue Destroy DestroyWithoutPipeAll DisableDmaAtomic "
    "Div Divs DumpAccChkPoint DumpTensor Duplicate EnQue Exp ExpSub FetchEventID Fill Fixpipe "
    "Fixpipe*Params* FreeAllEvent FreeMessage FreeTensor FusedMulAdd FusedMulAddRelu Gather "
    "GatherMask GatherMaskParams Gatherb Gemm GetAccVal GetArchVersion GetBaseAddr GetBitCount "
    "GetBlockIdx GetBlockNum GetBufHandle GetCmpMask GetCtrlSpr GetCurAddr GetCurBufSize "
    "GetDataBlockSizeInBytes GetDataObj GetDataPtr GetDim GetICachePreloadStatus GetIndex "
    "GetKfcWorkspace GetLayout GetLayoutPattern GetLength GetMrgSortResult GetPhyAddr GetPosition "
    "GetProgramCounter GetReduceMaxMinCount GetReduceRepeatMaxMinSpr GetReduceRepeatSumSpr "
    "GetRuntimeUBSize GetSFFValue GetSaturationFlag GetShape GetShapeInfo GetSize GetSpr "
    "GetSsbufBaseAddr GetStoreAtomicConfig GetStride GetSubBlockIdx GetSubBlockNum "
    "GetSysWorkSpacePtr GetSystemCycle GetTPipePtr GetTaskRatio GetTaskRation GetTensorCountInQue "
    "GetUBSizeInBytes GetUserTag GetUserWorkspace GetValue GetVecLen GetWithOffset "
    "GetWorkspaceLen GlobalTensor GmAlloc GmFree GroupBarrier HasIdleBuffer HasTensorInQue "
    "Histograms IBSet IBWait ICachePreLoad Impl Infinity InitBufHandle InitBufPool InitBuffer "
    "InitConstValue InitDetermineComputeWorkspace InitGlobalMemory InitOutput InitSocState "
    "InitSpmBuffer InitStartBufHandle Interleave KfcWorkspace Layout LeakyRelu ListTensorDesc Ln "
    "Load*Param* LoadData LoadDataUnzip LoadDataWithSparse LoadDataWithStride "
    "LoadDataWithTranspose LoadImageToLocal LoadUnzipIndex Load[23]DBitModeParam "
    "LocalMemAllocator LocalMemBar LocalTensor Lock Log Log10 Log2 Lowest MakeCoord "
    "MakeFrameLayout MakeLayout MakeMemPtr MakePatternLayout MakeShape MakeStride MakeTensor "
    "MakeTensorTrait MarkStamp MaskMergeMode MaskReg Max Maxs MetricsProfStart MetricsProfStop "
    "MicroAPI MultiCopy* NdDma* Min Mins Mmad MmadBitMode MmadMx MmadWithSparse MoveMask MrgSort MrgSort4 "
    "MrgSort4Info MrgSortSrcList Mul MulAddDst MulAddRelu MulCast MulDstAdd Mull Muls MulsCast "
    "Mutex N[dz]2N[dz]*Params* NdDmaDci Neg NegativeInfinity Nop Not NotifyNextBlock "
    "NumericLimits Or Ors PRINTF Pack PairReduceElem PairReduceSum PipeBarrier Pointer "
    "PopStackBuffer PostFakeMsg PostLiteral PostMessage Prelu PrintTimeStamp ProposalConcat "
    "ProposalExtract QuietNaN REGISTER_NONE_TILING REGISTER_TILING_DEFAULT "
    "REGISTER_TILING_FOR_TILINGKEY Rank ReadGmByPassDCache ReadSpmBuffer Reciprocal Reduce "
    "ReduceDataBlock ReduceMax ReduceMin ReducePairElem ReduceRepeat ReduceSum Reg RegLayout "
    "RegTensor ReinterpretCast ReleaseEventID ReleaseMutexID Relu RepeatReduceSum ResetCtrlSpr "
    "ResetLoopModePara ResetMask RoundMode RpSort16 Rsqrt SatMode ScalarCast "
    "ScalarCountLeadingZero ScalarGetCountOfValue ScalarGetSFFValue Scatter Select "
    "SetAddrWithOffset SetAippFunctions SetAtomicAdd SetAtomicMax SetAtomicMin SetAtomicNone "
    "SetAtomicType SetBufferLen SetCmpMask SetCtrlSpr SetCurAddr SetCurBufSize SetDeqScale "
    "SetFixPipeAddr SetFixPipeClipRelu SetFixPipeConfig SetFixpipeNz2ndFlag "
    "SetFixpipePreQuantFlag SetFlag SetFmatrix SetFmatrixBitMode SetGlobalBuffer SetHF32Mode "
    "SetHF32TransMode SetKernelMode SetL2CacheHint SetLayout SetLoadDataBoundary "
    "SetLoadDataPaddingValue SetLoadDataRepeat SetLoadDataRepeatWithStride SetLoopModePara "
    "SetMMColumnMajor SetMMLayoutTransform SetMMRowMajor SetMaskCount SetMaskNorm "
    "SetNextTaskStart SetPadValue SetQuit SetSaturationFlag SetShapeAddr SetShapeInfo SetSize "
    "SetSkipMsg SetStoreAtomicConfig SetSyncBaseAddr SetSysWorkSpace SetSysWorkspace SetUserTag "
    "SetValue SetVectorMask Shape ShapeInfo ShiftLeft ShiftLefts ShiftRight ShiftRights "
    "SignalingNaN Simt Slice SliceInfo Sort32 Sqrt Squeeze Std Stride Sub SubC SubRelu "
    "SubReluCast Subs SyncAll TBuf TBufPool TILING_KEY_IS TILING_KEY_LIST TPipe TPosition TQue "
    "TQueBind TQueSync TSCM Te Tensor TensorDesc TensorTrait ToBfloat16 ToFile ToFloat "
    "TransDataTo5HD TransDataTo5HDParams Transpose TransposeParamsExt Trap Truncate UnPack "
    "UnaryRepeatParams Unlock Unsqueeze UpdateKfcWorkspace VacantInQue VectorPadding ViewEngine "
    "WaitFlag WaitPreBlock WaitPreTaskEnd WholeReduceMax WholeReduceMin WholeReduceSum "
    "WriteGmByPassDCache WriteSpmBuffer Xor ascendc_assert complex32 complex64 int4b_t printf ";

/* Public, though mostly not documented. */
static const char inner_api[] =
    "*IntrinsicsImpl ASCENDC_AICORE ASCENDC_CHECK_* ASCENDC_HOST* ASCENDC_REPORT_* ASCEND_IS_* "
    "ASSERT_MSG Aipp* AssertPrint Async AtomicDtype AtomicOp B*_TMP_ELE_LEN B8_TRANS_* "
    "BarrierInfo Base*Tensor BinaryScalarOp CLAMPMODE CheckLocalMemoryIAParam ClipReluMode "
    "Conv2d* CopyCbufTo* CopyGmTo* CopyMatrix* Create*Matrix DEFAULT_*_CONFIG DUMP_* "
    "DataCopy*WithReduce DataCopy*Impl DcPreload DeQuantMode DumpType ElemwiseFrame "
    "ElemwiseOpBase EventToIndex* FmatrixMode FunLevel* FunMeta* GemmTiling GetBufferLogicPos "
    "GetBufferPos GetCannVersion GetConv2dTiling GetDumpWorkSpacePtr GetGemmTiling GetKfcClient "
    "GetLayoutType GetOverflowStatus GetPadValueType GetQueEvt GetSaturationStrategy "
    "GetScalarCacheMode GetShapeType GetStrideType HSetFlag HWaitFlag HardEventAi[cv] "
    "IMPL_MODE_IS InitShareBuf* IntegerSubType KFC_* K_TYPE_* Kfc* L2CacheAlter LoadCbufTo* "
    "LoadGmTo* MAX_AI[CV]_NUM MAX_MSG_COUNT MIX_NUM MemoryT OOM* OverrideStrategy "
    "ProposalIntriParams QBUF_* QuantParams ReduceMode ReluMode SSBUF_ADDR SetDumpWorkSpacePtr "
    "SetHcclContext SetLreluMode SetSaturationStrategy SetScalarCacheMode SetVaReg "
    "SymbolOverride* TPipeBase TShapeType TimeStampId TraceId WriteBackOverflow clearWorkspace "
    "g_sysFftsAddr impl_mode kDefault*Config ";

static const char high_level_api[] =
    "Acos Acosh AdjustSoftMaxRes AllGather AllReduce AlltoAll AlltoAllV AlltoAllvWrite "
    "AntiQuantize ArithProgression AscendAntiQuant AscendDequant AscendQuant Asin Asinh Atan "
    "Atanh BatchNorm BatchWrite BitwiseAnd BitwiseNot BitwiseOr BitwiseXor BroadCast Broadcast "
    "CFG_MDL CFG_NORM Ceil Clamp ClampMax ClampMin Concat Conv3D* Cos Cosh CubeFormat CumSum "
    "DeepNorm Dequantize Digamma DropOut Erf Erfc Extract FasterGelu FasterGeluV2 Floor Fma Fmod "
    "Frac GeGLU Gelu GetBasicConfig GetHcclContext GetIBShareNormConfig GetMDLConfig GetMMConfig "
    "GetMatmulApiTiling GetNormalConfig GetSortLen GetSortOffset GetSpecialMDLConfig GroupNorm "
    "Hccl* Hypot InterHcclGroupSync IsBasicBlockInSoftMax IsFinite IsInf IsNan LayerNorm* "
    "LayoutMode Lgamma LogSoftMax LogicalAnd LogicalAnds LogicalNot LogicalOr LogicalOrs "
    "LogicalXor Matmul* Mean Normalize Pad Pattern PhiloxRandom Power Quantize QueueBarrier "
    "REGIST_MATMUL_OBJ ReGlu ReduceAll ReduceAny ReduceMean ReduceProd ReduceScatter ReduceXorSum "
    "Rint RmsNorm Round Sigmoid Sign Silu SimpleSoftMax Sin SinCos Sinh SoftMax* Softmax* Sort "
    "Sum SwiGLU Swish Tan Tanh TopK* TransData Trunc UnPad Welford* Where matmul "
    "*_DEFAULT_CFG BroadcastTiling CFG_IBSHARE_NORM Conv3d* ConvBackpropApi ConvCommonApi ConvFormat "
    "ConvType Get*TilingInfo HCCL_* Hcomm* MC2_* Mc2* REGISTER_CONV3D_API REGIST_MATMUL_* SortType ";

static const char language[] =
    "asc_* ascendc_assert ASC_* ASCENDC_TPL_* GET_TILING_DATA* COPY_TILING_* GET_TPL_TILING_KEY "
    "TILING_KEY_VAR KERNEL_TASK_TYPE TRACE_START TRACE_STOP SK_BIND __simd_* __simt_* __aicpu__ "
    "__kfc_workspace__ __ssbuf__ __trap threadIdx blockIdx blockDim gridDim hifloat8_t fp8_e*_t "
    "fp4x2_e*_t float8_e*_t vconv_* vaddreluconv_* vsubreluconv_* vmulconv_* scatter_vnchwconv_* "
    "copy_*_to_* load_cbuf_to_* load_gm_to_* img2col* mad_* set_atomic_* set_va_reg* set_fmatrix* "
    "set_padding set_ffts_base_addr vbrcb vgather vgatherb vtranspose vbitsort vmrgsort4 "
    "vreducev2 sbitset[01] vag_b* nddma_* dim3 __launch_bounds__ ";

static const char host_api[] =
    "acl[A-Z]* aclrt* aclnn* aclshmem* aclprof* aclmdl* aclop* aclsys* ACL_ERROR_* ACL_DEV_ATTR_* "
    "ACLRT_LAUNCH_KERNEL rtGetC2cCtrlAddr ICPU_* platform_ascendc matmul_tiling optiling gert ge "
    "context_ascendc PlatformAscendC* TCubeTiling tiling BEGIN_TILING_DATA_DEF "
    "REGISTER_TILING_DATA_CLASS OpDef Get*TmpSize Get*TmpBufferFactorSize *GetTmpBufSize* "
    "*TilingFunc memcpy_s memset_s ";

static const char headers[] =
    "kernel_operator*.h kernel_*_intf.h kernel_struct_*.h kernel_tensor.h kernel_tpipe.h "
    "kernel_type.h kernel_common.h kernel_utils.h kernel_log.h kernel_tiling/* basic_api/* "
    "adv_api/* c_api/* simt_api/* tensor_api/* aicpu_api.h lib/*_intf.h lib/matmul/* lib/matrix/* "
    "lib/math/* lib/activation/* lib/normalization/* lib/hccl/* tiling/tiling_api.h "
    "tiling/platform/* tiling/template_argument.h ascendc/host_api/* utils/base/* utils/context/* "
    "utils/debug/* utils/log/* utils/std/* utils/tiling/* acl/* aclnn/* aclnn_*.h aclnnop/* "
    "aclrtlaunch_*.h runtime/rt*.h register/* graph/* ge/* exe_graph/* platform/platform_info*.h "
    "hccl/* securec.h tikicpulib.h cpu_debug_launch.h torch_npu/* pto/* ";
// clang-format on

static bool matches(const char *patterns, const char *name)
{
    while (*patterns) {
        int length = (int)strcspn(patterns, " ");
        char pattern[64];
        snprintf(pattern, sizeof pattern, "%.*s", length, patterns);
        if (fnmatch(pattern, name, 0) == 0)
            return true;
        patterns += length + 1;
    }
    return false;
}

/* A call's options, and the layer beneath it, are named after it. */
static bool is_named_after_call(const char *name)
{
    static const char *const endings[] = {"Impl", "Cal",    "Calc", "Config",
                                          "Algo", "Params", "Info"};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        if (!ends_with(name, endings[i]))
            continue;
        char call[64];
        snprintf(call, sizeof call, "%.*s", (int)(strlen(name) - strlen(endings[i])), name);
        return matches(basic_api, call) || matches(high_level_api, call);
    }
    return false;
}

bool vendor_has_name(const char *name)
{
    Opcode op = op_named(name, strlen(name));
    return matches(basic_api, name) || matches(inner_api, name) || matches(high_level_api, name) ||
           matches(language, name) || matches(host_api, name) || is_named_after_call(name) ||
           (op != OP_COUNT && ops[op].group >= GROUP_SYSTEM);
}

bool vendor_has_header(const char *path)
{
    return matches(headers, path);
}
