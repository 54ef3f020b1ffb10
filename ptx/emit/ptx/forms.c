#include "ptx/emit/ptx/forms.h"

/* Leaves a tensor map's address in %map. */
#define WITH_MAP                                                                                 \
    "{ .reg .b64 %map; mov.b64 %map, arguments; cvta.param.u64 %map, %map; add.u64 %map, %map, " \
    "$O; "

/* Hopper's L2 policies: evict first, and the default. With those that `createpolicy` makes,
 * middling products took up to a fifth longer. */
#define WITH_POLICY(is_streamed) \
    ".reg .b64 %policy; selp.b64 %policy, 0x12F0000000000000, 0x1000000000000000, " is_streamed "; "
#define TO_SHARED ".shared::cluster.global.mbarrier::complete_tx::bytes"
#define TMA_LOAD WITH_POLICY("$7") "$gcp.async.bulk.tensor.$d" TO_SHARED

/* Leaves in %there where operand 1 is in the block whose rank is operand 2. */
#define WITH_THERE "{ .reg .b32 %there; mapa.shared::cluster.u32 %there, $1, $2; "

#define WITH_HALVES "{ .reg .b16 %low, %high; mov.b32 {%low, %high}, $0; "

const ptx_form ptx_forms[IR_OPCODE_COUNT] = {
    [IR_ARGUMENT] = {"ld.param.$t $r, [arguments+$o]", NULL, 0},
    [IR_THREAD_INDEX] = {"mov.u32 $r, %tid.x", NULL, 0},
    [IR_BLOCK_INDEX] = {"mov.u32 $r, %ctaid.x", NULL, 0},
    [IR_SHARED_BASE] = {"mov.u32 $r, arena", NULL, 0},
    [IR_ADD] = {"add.$t $r, $0, $1", "add.rn.$t $r, $0, $1", 0},
    [IR_SUB] = {"sub.$t $r, $0, $1", "sub.rn.$t $r, $0, $1", 0},
    [IR_MUL] = {"mul.lo.$t $r, $0, $1", "mul.rn.$t $r, $0, $1", 0},
    [IR_FMA] = {"mad.lo.$t $r, $0, $1, $2", "fma.rn.$t $r, $0, $1, $2", 0},
    [IR_FMA_WIDE] = {"mad.wide.u32 $r, $0, $1, $2", NULL, 0},
    [IR_DIV] = {"div.$t $r, $0, $1", NULL, 0},
    [IR_REM] = {"rem.$t $r, $0, $1", NULL, 0},
    [IR_MIN] = {"min.$t $r, $0, $1", NULL, 0},
    [IR_MAX] = {"max.f32 $r, $0, $1", NULL, 0},
    [IR_AND] = {"and.$b $r, $0, $1", NULL, 0},
    [IR_OR] = {"or.$b $r, $0, $1", NULL, 0},
    [IR_NOT] = {"not.pred $r, $0", NULL, 0},
    [IR_EQ] = {"setp.eq.$t $r, $0, $1", NULL, 0},
    [IR_NE] = {"setp.ne.$t $r, $0, $1", "setp.neu.$t $r, $0, $1", 0},
    [IR_LT] = {"setp.lt.$t $r, $0, $1", NULL, 0},
    [IR_SELECT] = {"selp.$t $r, $1, $2, $0", NULL, 0},
    [IR_RESIZE] = {"cvt.$t.$s $r, $0", NULL, 0},
    [IR_BITCAST] = {"mov.$b $r, $0", NULL, 0},
    [IR_VARIABLE] = {"mov.$t $r, $0", NULL, 0},
    [IR_ASSIGN] = {"mov.$t $0, $1", NULL, 0},
    [IR_LOAD] = {"$gld.$m$w.$t $r, $a", NULL, 0},
    [IR_STORE] = {"$gst.$m$w.$t $a, $v", NULL, 0},
    [IR_BARRIER] = {"bar.sync 0", NULL, 0},
    [IR_SHUFFLE_XOR] = {"shfl.sync.bfly.b32 $r, $0, $1, 31, -1", NULL, 0},
    [IR_IF] = {"@!$0 bra $l_skip", NULL, 0},
    [IR_ELSE] = {"bra $l_end", NULL, 0},
    [IR_LOOP] = {".pragma \"nounroll\"", NULL, 0},
    [IR_BREAK_IF] = {"@$0 bra $L_end", NULL, 0},
    [IR_END_LOOP] = {"bra $l_top", NULL, 0},
    [IR_COPY_ASYNC] = {NULL, NULL, 75},
    [IR_COPY_COMMIT] = {"cp.async.commit_group", NULL, 70},
    [IR_COPY_WAIT] = {"cp.async.wait_group $o", NULL, 70},
    [IR_PREFETCH] = {"$gprefetch.global.L2 $a", "$gprefetch.global.L1 $a", 0},
    [IR_AWAIT_GRID] = {"griddepcontrol.wait", NULL, 78},
    [IR_ADMIT_GRID] = {"griddepcontrol.launch_dependents", NULL, 78},

    [IR_BLOCK_COUNT] = {"mov.u32 $r, %nctaid.x", NULL, 0},
    [IR_XOR] = {"xor.$b $r, $0, $1", NULL, 0},
    [IR_ABS] = {"abs.$t $r, $0", NULL, 0},
    [IR_NEG] = {"neg.$t $r, $0", NULL, 0},
    [IR_SHIFT_RIGHT] = {"shr.$t $r, $0, $1", NULL, 0},
    [IR_QUOTIENT] = {"div.rn.$t $r, $0, $1", NULL, 0},
    [IR_SQRT] = {"sqrt.rn.$t $r, $0", NULL, 0},
    [IR_WIDEN] = {"cvt.f64.f32 $r, $0", NULL, 0},
    [IR_FLOOR] = {"cvt.rmi.$t.$t $r, $0", NULL, 0},
    [IR_CONVERT] = {"cvt.rn.$t.$s $r, $0", NULL, 0},
    [IR_TRUNCATE] = {"cvt.rzi.u32.$t $r, $0", NULL, 0},
    [IR_EXP2] = {"ex2.approx.ftz.f32 $r, $0", NULL, 0},
    [IR_RATIO] = {"div.approx.ftz.f32 $r, $0, $1", NULL, 0},
    [IR_UNPACK_F16] = {WITH_HALVES "cvt.f32.f16 $r, %low; }", NULL, 0},
    [IR_UNPACK_NORMAL_F16] = {WITH_HALVES "cvt.f32.f16 $r, %low; }", NULL, 0},
    [IR_UNPACK_HIGH_F16] = {WITH_HALVES "cvt.f32.f16 $r, %high; }", NULL, 0},
    [IR_PACK] = {"cvt.rn.$tx2.f32 $r, $1, $0",
                 "{ .reg .b16 %low, %high; cvt.rn.f16.f32 %low, $0; cvt.rn.f16.f32 %high, $1; "
                 "mov.b32 $r, {%low, %high}; }",
                 70},
    /* It takes no constants. */
    [IR_FMA_HALVES] = {"{ .reg .b32 %y, %z; mov.b32 %y, $1; mov.b32 %z, $2; "
                       "fma.rn.$tx2 $r, $0, %y, %z; }",
                       NULL, 70},
    [IR_DOT_HALVES] = {"dp2a.lo.u32.u32 $r, $0, $1, $2", "dp2a.hi.u32.u32 $r, $0, $1, $2", 0},
    [IR_AND_XOR] = {"lop3.b32 $r, $0, $1, $2, 0x6A", NULL, 0},
    [IR_PACK_FP8] = {"{ .reg .b16 %pair; cvt.rn.satfinite.$tx2.f32 %pair, $1, $0; "
                     "cvt.u32.u16 $r, %pair; }",
                     NULL, 78},
    [IR_HIGH_HALVES] = {"prmt.b32 $r, $0, $1, 0x7632", NULL, 0},
    [IR_ROUND_TF32] = {"{ .reg .f32 %x; mov.b32 %x, $0; cvt.rn.tf32.f32 $r, %x; }", NULL, 78},
    [IR_LOAD_NARROW] = {"$gld.global.u$N $r, $a", NULL, 0},
    [IR_STORE_NARROW] = {"$gst.global.u$N $a, $2", NULL, 0},

    [IR_LOAD_MATRIX] = {"ldmatrix.sync.aligned.m8n8$x.shared.b16 $R, [$0+$o]", NULL, 65},
    [IR_STORE_MATRIX] = {"stmatrix.sync.aligned.m8n8$x.shared.b16 [$0+$o], $v", NULL, 78},
    [IR_MMA] = {NULL, NULL, 65},
    [IR_ELECT] = {"elect.sync _|$r, -1", NULL, 80},
    [IR_FIRST_LANE] = {"shfl.sync.idx.b32 $r, $0, 0, 31, -1", NULL, 0},
    [IR_SUBGROUP_MAX] = {"redux.sync.max.u32 $r, $0, -1", NULL, 70},
    [IR_SUBGROUP_ANY] = {"vote.sync.any.pred $r, $0, -1", NULL, 0},
    [IR_TEAM_BARRIER] = {"bar.sync $0, $o", NULL, 0},
    [IR_CLUSTER_BARRIER] = {"{ fence.mbarrier_init.release.cluster; "
                            "barrier.cluster.arrive.relaxed; barrier.cluster.wait; }",
                            NULL, 80},
    [IR_MBARRIER_INIT] = {"mbarrier.init.shared.b64 [$0], $o", NULL, 80},
    [IR_MBARRIER_EXPECT] = {"$gmbarrier.arrive.expect_tx.shared.b64 _, [$1], $o", NULL, 80},
    [IR_MBARRIER_ARRIVE] = {WITH_THERE "$gmbarrier.arrive.shared::cluster.b64 _, [%there]; }", NULL,
                            80},
    [IR_LOAD_REMOTE] = {WITH_THERE "$gld.shared::cluster$w.$t $r, [%there+$o]; }", NULL, 80},
    [IR_MBARRIER_COMPLETE] =
        {WITH_THERE "$gmbarrier.complete_tx.relaxed.cluster.shared::cluster.b64 [%there], $o; }",
         NULL, 80},
    [IR_MBARRIER_WAIT] = {"{ .reg .pred %done; again: mbarrier.try_wait.parity.shared.b64 %done, "
                          "[$0], $1; @!%done bra again; }",
                          NULL, 80},
    [IR_LOCAL_ARRIVE] = {"$gmbarrier.arrive.shared.b64 _, [$1]", NULL, 80},
    [IR_COPY_ARRIVE] = {"cp.async.mbarrier.arrive.noinc.shared.b64 [$0]", NULL, 80},
    [IR_TMA_PREFETCH] = {WITH_MAP "prefetch.tensormap [%map]; }", NULL, 80},
    [IR_TMA_LOAD] = {WITH_MAP TMA_LOAD
                     ".L2::cache_hint $a, [%map, {$4, $5, $6$D}], [$2], %policy; }",
                     WITH_MAP
                     ".reg .b16 %mask; cvt.u16.u32 %mask, $3; " TMA_LOAD
                     ".multicast::cluster.L2::cache_hint $a, [%map, {$4, $5, $6$D}], [$2], %mask, "
                     "%policy; }",
                     80},
    [IR_BULK_LOAD] = {"{ " WITH_POLICY("$4") "$gcp.async.bulk" TO_SHARED
                                             ".L2::cache_hint $a, [$3], $O, [$2], %policy; }",
                      NULL, 80},
    [IR_BULK_PREFETCH] = {"cp.async.bulk.prefetch.L2.global [$0], $O", NULL, 80},
    [IR_TMA_STORE] =
        {WITH_MAP
         "$gcp.async.bulk.tensor.$d.global.shared::cta.bulk_group [%map, {$2, $3, $4$D}], $a; }",
         NULL, 80},
    [IR_TMA_COMMIT] = {"cp.async.bulk.commit_group", NULL, 80},
    [IR_TMA_WAIT] = {"cp.async.bulk.wait_group.read $o", NULL, 80},
    [IR_ASYNC_FENCE] = {"fence.proxy.async.shared::cta", NULL, 80},
    [IR_WGMMA] = {NULL, NULL, 80},
    [IR_WGMMA_FENCE] = {"wgmma.fence.sync.aligned", NULL, 80},
    [IR_WGMMA_COMMIT] = {"wgmma.commit_group.sync.aligned", NULL, 80},
    [IR_WGMMA_WAIT] = {"wgmma.wait_group.sync.aligned $o", NULL, 80},
    /* A store that never happens, since these kernels all have shared memory. */
    [IR_PIN] = {"{ .reg .pred %never; .reg .u32 %size; mov.u32 %size, %dynamic_smem_size; "
                "setp.eq.u32 %never, %size, 0; @%never st.shared$w.u32 [%size], $v; }",
                NULL, 0},
    [IR_SET_REGISTERS] = {"setmaxnreg.dec.sync.aligned.u32 $o",
                          "setmaxnreg.inc.sync.aligned.u32 $o", 80},
};
