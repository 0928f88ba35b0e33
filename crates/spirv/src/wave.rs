//! The instructions between the lanes of a wave.

use spirv::{GroupOperation, Op as Opcode, Scope, Word};
use wavec_ir::{Combine, Scan, TypeId, WaveOp};
use wavec_source::Code;

use crate::arithmetic::by_kind;
use crate::emitter::{Emitter, Typed};

impl Emitter<'_> {
    pub(crate) fn wave(&mut self, op: WaveOp, ty: TypeId, args: &[Typed]) -> Typed {
        use Opcode::*;
        let opcode = match op {
            WaveOp::Elect => GroupNonUniformElect,
            WaveOp::Any => GroupNonUniformAny,
            WaveOp::All => GroupNonUniformAll,
            WaveOp::AllEqual => GroupNonUniformAllEqual,
            WaveOp::Ballot => GroupNonUniformBallot,
            WaveOp::BroadcastFirst => GroupNonUniformBroadcastFirst,
            WaveOp::Broadcast => GroupNonUniformBroadcast,
            WaveOp::InverseBallot => GroupNonUniformInverseBallot,
            WaveOp::BitExtract => GroupNonUniformBallotBitExtract,
            WaveOp::FindLsb => GroupNonUniformBallotFindLSB,
            WaveOp::FindMsb => GroupNonUniformBallotFindMSB,
            WaveOp::Shuffle => GroupNonUniformShuffle,
            WaveOp::ShuffleXor => GroupNonUniformShuffleXor,
            WaveOp::ShuffleUp => GroupNonUniformShuffleUp,
            WaveOp::ShuffleDown => GroupNonUniformShuffleDown,
            WaveOp::Rotate => GroupNonUniformRotateKHR,
            WaveOp::QuadBroadcast => GroupNonUniformQuadBroadcast,
            WaveOp::QuadSwap(direction) => {
                let direction = self.splat_bits(TypeId::U32, direction as u64);
                return self.scoped(GroupNonUniformQuadSwap, None, ty, &[args[0], direction]);
            }
            WaveOp::BitCount(scan) => {
                return self.scoped(
                    GroupNonUniformBallotBitCount,
                    Some(whole_wave(scan)),
                    ty,
                    args,
                );
            }

            WaveOp::Combine(combine, scan) => {
                self.require(spirv::Capability::GroupNonUniformArithmetic);
                return self.combine(active_lanes(combine), whole_wave(scan), ty, args);
            }
            WaveOp::Clustered(combine) => {
                self.require(spirv::Capability::GroupNonUniformClustered);
                return self.combine(
                    active_lanes(combine),
                    GroupOperation::ClusteredReduce,
                    ty,
                    args,
                );
            }
            WaveOp::Partitioned(combine, scan) => {
                self.require(spirv::Capability::GroupNonUniformPartitionedEXT);
                return self.combine(active_lanes(combine), partitioned(scan), ty, args);
            }
            WaveOp::AmdCombine(combine, scan) => {
                return self.combine(amd_all_lanes(combine), whole_wave(scan), ty, args);
            }
            WaveOp::AmdCombineActive(combine, scan) => {
                return self.combine(amd_active_lanes(combine), whole_wave(scan), ty, args);
            }

            WaveOp::Partition => return self.op_with(GroupNonUniformPartitionEXT, ty, &[], args),
            WaveOp::QuadAny => return self.op_with(GroupNonUniformQuadAnyKHR, ty, &[], args),
            WaveOp::QuadAll => return self.op_with(GroupNonUniformQuadAllKHR, ty, &[], args),
            WaveOp::ArbBallot => return self.op_with(SubgroupBallotKHR, ty, &[], args),
            WaveOp::ArbBroadcastFirst => {
                return self.op_with(SubgroupFirstInvocationKHR, ty, &[], args);
            }
            WaveOp::ArbBroadcast => return self.op_with(SubgroupReadInvocationKHR, ty, &[], args),
            WaveOp::ArbAny => return self.op_with(SubgroupAnyKHR, ty, &[], args),
            WaveOp::ArbAll => return self.op_with(SubgroupAllKHR, ty, &[], args),
            WaveOp::ArbAllEqual => return self.op_with(SubgroupAllEqualKHR, ty, &[], args),

            WaveOp::AmdSwizzle => return self.amd_ballot(1, ty, args),
            WaveOp::AmdSwizzleMasked => return self.amd_ballot(2, ty, args),
            WaveOp::AmdWrite => return self.amd_ballot(3, ty, args),
            WaveOp::AmdMbcnt => return self.amd_ballot(4, ty, args),
        };
        self.scoped(opcode, None, ty, args)
    }

    fn scoped(
        &mut self,
        opcode: Opcode,
        operation: Option<GroupOperation>,
        ty: TypeId,
        args: &[Typed],
    ) -> Typed {
        let scope = self.u32_id(Scope::Subgroup as Word);
        match operation {
            Some(operation) => self.op_with(opcode, ty, &[scope, operation as Word], args),
            None => self.op_with(opcode, ty, &[scope], args),
        }
    }

    fn combine(
        &mut self,
        opcodes: [Opcode; 4],
        operation: GroupOperation,
        ty: TypeId,
        args: &[Typed],
    ) -> Typed {
        let scalar = self.component(ty);
        let opcode = by_kind(scalar, opcodes);
        if opcode == Opcode::Nop {
            self.error(Code::Internal, format!("this wave operation doesn't apply to {scalar:?}"));
        }
        self.scoped(opcode, Some(operation), ty, args)
    }

    fn amd_ballot(&mut self, instruction: Word, ty: TypeId, args: &[Typed]) -> Typed {
        let set = self.import("SPV_AMD_shader_ballot");
        self.op_with(Opcode::ExtInst, ty, &[set, instruction], args)
    }
}

fn whole_wave(scan: Scan) -> GroupOperation {
    match scan {
        Scan::Reduce => GroupOperation::Reduce,
        Scan::Inclusive => GroupOperation::InclusiveScan,
        Scan::Exclusive => GroupOperation::ExclusiveScan,
    }
}

fn partitioned(scan: Scan) -> GroupOperation {
    match scan {
        Scan::Reduce => GroupOperation::PartitionedReduceEXT,
        Scan::Inclusive => GroupOperation::PartitionedInclusiveScanEXT,
        Scan::Exclusive => GroupOperation::PartitionedExclusiveScanEXT,
    }
}

/// The opcodes for [`by_kind`], as in the next two functions.
fn active_lanes(combine: Combine) -> [Opcode; 4] {
    use Opcode::*;
    let bitwise = |integer, boolean| [integer, integer, Nop, boolean];
    match combine {
        Combine::Add => [GroupNonUniformIAdd, GroupNonUniformIAdd, GroupNonUniformFAdd, Nop],
        Combine::Mul => [GroupNonUniformIMul, GroupNonUniformIMul, GroupNonUniformFMul, Nop],
        Combine::Min => [GroupNonUniformSMin, GroupNonUniformUMin, GroupNonUniformFMin, Nop],
        Combine::Max => [GroupNonUniformSMax, GroupNonUniformUMax, GroupNonUniformFMax, Nop],
        Combine::And => bitwise(GroupNonUniformBitwiseAnd, GroupNonUniformLogicalAnd),
        Combine::Or => bitwise(GroupNonUniformBitwiseOr, GroupNonUniformLogicalOr),
        Combine::Xor => bitwise(GroupNonUniformBitwiseXor, GroupNonUniformLogicalXor),
    }
}

fn amd_all_lanes(combine: Combine) -> [Opcode; 4] {
    use Opcode::*;
    match combine {
        Combine::Add => [GroupIAdd, GroupIAdd, GroupFAdd, Nop],
        Combine::Min => [GroupSMin, GroupUMin, GroupFMin, Nop],
        Combine::Max => [GroupSMax, GroupUMax, GroupFMax, Nop],
        Combine::Mul | Combine::And | Combine::Or | Combine::Xor => [Nop; 4],
    }
}

fn amd_active_lanes(combine: Combine) -> [Opcode; 4] {
    use Opcode::*;
    let [signed, unsigned, float] = match combine {
        Combine::Add => [GroupIAddNonUniformAMD, GroupIAddNonUniformAMD, GroupFAddNonUniformAMD],
        Combine::Min => [GroupSMinNonUniformAMD, GroupUMinNonUniformAMD, GroupFMinNonUniformAMD],
        Combine::Max => [GroupSMaxNonUniformAMD, GroupUMaxNonUniformAMD, GroupFMaxNonUniformAMD],
        Combine::Mul | Combine::And | Combine::Or | Combine::Xor => [Nop; 3],
    };
    [signed, unsigned, float, Nop]
}
