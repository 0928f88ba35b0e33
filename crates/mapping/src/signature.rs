//! The parameters and result that each language gives an operation.

use wavec_ir::WaveOp::{self, *};
use wavec_ir::spirv::BuiltIn;
use wavec_sema::Component::*;
use wavec_sema::builtin::patterns::*;
use wavec_sema::builtin::{Components, Lowering, Pattern, Row};
use wavec_source::{Language, SpirvVersion};

use crate::{Action, Gate, Operands, Spelling, expand};

type Signature = (&'static [Pattern], Pattern);

/// Lower precision would lose lanes.
const MASK: Pattern = UINT4.highp();
const ARB_MASK: Pattern = UINT64.highp();
const CONSTANT: Pattern = UINT.constant();
const QUAD_OFFSETS: Pattern = UINT4.constant();
const LANE_MASKS: Pattern = UINT.of_len(3).constant();

impl Spelling {
    /// The signature to resolve a call against. A variable's has no parameters.
    pub fn row(self, spirv: SpirvVersion) -> Row<()> {
        let (parameters, result) = self.signature(spirv);
        let shapes = match (self.operation.operands, self.language) {
            (Operands::Fixed, _) => SCALAR,
            (_, Language::Glsl) => VECTORS,
            (_, Language::Hlsl) => ANY_SHAPE,
        };
        let lowering = Lowering::Whole(match self.language {
            Language::Glsl => expand::glsl,
            Language::Hlsl => expand::hlsl,
        });
        Row { parameters, result, components: self.components(), shapes, gate: (), lowering }
    }

    /// Like [`row`](Self::row), with what HLSL's shader model promises beyond the first one.
    pub fn row_in_model(self, spirv: SpirvVersion, shader_model: (u8, u8)) -> Row<()> {
        let mut row = self.row(spirv);
        if matches!(self.operation.gate, Gate::Quad | Gate::QuadControl) && shader_model >= (6, 6) {
            row.lowering = Lowering::Whole(expand::hlsl_with_square_quads);
        }
        row
    }

    fn components(self) -> Components {
        const BYTES: Components = Components::of(&[I8, U8]);
        const HLSL_ONLY: Components =
            Components::of(&[WideHalf, Min16Float, Min10Float, Min16Int, Min12Int, Min16Uint]);
        let is_glsl = self.language == Language::Glsl;
        let components = match self.operation.operands {
            Operands::Fixed => NONE,
            Operands::Any => NUMBERS_AND_BOOLS,
            Operands::NumbersOrGlslBools if is_glsl => NUMBERS_AND_BOOLS,
            Operands::NumbersOrGlslBools | Operands::Numbers => NUMBERS,
            Operands::Bits if is_glsl => INTEGERS.and(BOOLS),
            Operands::Bits => INTEGERS,
            Operands::Words => Components::of(&[I32, U32, F32]),
            Operands::WideNumbers => NUMBERS.except(BYTES),
        };
        components.except(if is_glsl { HLSL_ONLY } else { BYTES })
    }

    fn signature(self, spirv: SpirvVersion) -> Signature {
        use BuiltIn::*;
        let is_arb = self.operation.gate == Gate::ArbBallot;
        match self.operation.action {
            Action::Wave(op) => wave_signature(op, self.language, spirv),
            Action::ClusteredRotate => (&[T, UINT, CONSTANT], T),
            Action::Read(SubgroupSize | SubgroupLocalInvocationId) if !is_arb => {
                (&[], if self.language == Language::Glsl { UINT.mediump() } else { UINT })
            }
            Action::Read(SubgroupSize | SubgroupLocalInvocationId | SubgroupId | NumSubgroups) => {
                (&[], UINT.highp())
            }
            Action::Read(_) => (&[], if is_arb { ARB_MASK } else { MASK }),
            Action::ControlBarrier(_) | Action::MemoryBarrier(_) => (&[], VOID),
            Action::CountInPartition => (&[BOOL, MASK], UINT),
            Action::IsHelper => (&[], BOOL),
        }
    }
}

fn wave_signature(op: WaveOp, language: Language, spirv: SpirvVersion) -> Signature {
    let is_hlsl = language == Language::Hlsl;
    match op {
        Elect => (&[], BOOL),
        Any | All | QuadAny | QuadAll | ArbAny | ArbAll | ArbAllEqual => (&[BOOL], BOOL),
        AllEqual => (&[T], if is_hlsl { BOOL_N } else { BOOL }),
        Ballot => (&[BOOL], MASK),
        ArbBallot => (&[BOOL], ARB_MASK),
        InverseBallot => (&[MASK], BOOL),
        BitExtract => (&[MASK, UINT], BOOL),
        BitCount(_) if is_hlsl => (&[BOOL], UINT),
        BitCount(_) | FindLsb | FindMsb => (&[MASK], UINT),
        Broadcast | QuadBroadcast if !is_hlsl && spirv < SpirvVersion::V1_5 => (&[T, CONSTANT], T),
        Broadcast | QuadBroadcast | ArbBroadcast => (&[T, UINT], T),
        Shuffle | ShuffleXor | ShuffleUp | ShuffleDown | Rotate => (&[T, UINT], T),
        BroadcastFirst | ArbBroadcastFirst | QuadSwap(_) => (&[T], T),
        Combine(..) | AmdCombine(..) | AmdCombineActive(..) => (&[T], T),
        Clustered(_) => (&[T, CONSTANT], T),
        Partition => (&[T], MASK),
        Partitioned(..) => (&[T, MASK], T),
        AmdSwizzle => (&[T, QUAD_OFFSETS], T),
        AmdSwizzleMasked => (&[T, LANE_MASKS], T),
        AmdWrite => (&[T, T, UINT], T),
        AmdMbcnt => (&[ARB_MASK], UINT),
    }
}
