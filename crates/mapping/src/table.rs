//! The table of every wave and subgroup spelling. It is complete at compile time.

use wavec_ir::QuadDirection::{Diagonal, Horizontal, Vertical};
use wavec_ir::Scan::{Exclusive, Inclusive, Reduce};
use wavec_ir::spirv::{BuiltIn, MemorySemantics};
use wavec_ir::{Combine, WaveOp as W};
use wavec_sema::builtin::NameIndex;
use wavec_source::Language;

use crate::Action::*;
use crate::Operands::{self, Any, Bits, Fixed, Numbers, NumbersOrGlslBools, WideNumbers, Words};
use crate::{Action, Gate, Operation, Spelling};

/// `HLSL | GLSL: operands => action, documentation;` under each gate. `_` stands for no name, and
/// an HLSL name from after shader model 6.0 is followed by its minor number.
macro_rules! rows {
    ($($gate:ident {$(
        $hlsl:tt $(($minor:literal))? | $glsl:tt: $operands:ident => $action:expr, $doc:literal;
    )+})+) => {
        &[$($(
            Operation::new(name!($glsl), Gate::$gate, $operands, $action, $doc)
                .in_hlsl(name!($hlsl), 0 $(+ $minor)?),
        )+)+]
    };
}

macro_rules! name {
    (_) => {
        None
    };
    ($name:ident) => {
        Some(stringify!($name))
    };
}

/// A row for each way to combine values. `*` in a name stands for that way, and HLSL has only the
/// ways that are listed.
macro_rules! family {
    ($hlsl:literal * ($minor:literal) $ways:tt | $($rest:tt)+) => {
        &[
            family!(Add Sum "sum" Numbers, $hlsl $minor $ways $($rest)+),
            family!(Mul Product "product" Numbers, $hlsl $minor $ways $($rest)+),
            family!(Min Min "minimum" Numbers, $hlsl $minor $ways $($rest)+),
            family!(Max Max "maximum" Numbers, $hlsl $minor $ways $($rest)+),
            family!(And BitAnd "AND" Bits, $hlsl $minor $ways $($rest)+),
            family!(Or BitOr "OR" Bits, $hlsl $minor $ways $($rest)+),
            family!(Xor BitXor "XOR" Bits, $hlsl $minor $ways $($rest)+),
        ]
    };
    (_ | $($rest:tt)+) => {
        family!("" * (0) [] | $($rest)+)
    };
    (
        $way:ident $hlsl_way:ident $noun:literal $operands:ident,
        $hlsl:literal $minor:literal [$($hlsl_has:ident)*] $glsl:literal * $($suffix:literal)?:
        $gate:ident => $op:ident $(($scan:ident))?, $lanes:literal
    ) => {
        Operation::new(
            Some(concat!($glsl, stringify!($way) $(, $suffix)?)),
            Gate::$gate,
            $operands,
            Wave(W::$op(Combine::$way $(, $scan)?)),
            concat!("The ", $noun, " over ", $lanes, "."),
        )
        .in_hlsl(
            match false $(|| matches!(Combine::$way, Combine::$hlsl_has))* {
                true => Some(concat!($hlsl, stringify!($hlsl_way))),
                false => None,
            },
            $minor,
        )
    };
}

/// AMD's sum, minimum and maximum, each in a form for a full wave and one for any.
macro_rules! amd_family {
    ($infix:literal => $scan:ident, $lanes:literal) => {
        amd_family!($infix $scan $lanes: Add "add" "sum", Min "min" "minimum", Max "max" "maximum")
    };
    ($infix:literal $scan:ident $lanes:literal: $($way:ident $prefix:literal $noun:literal),+) => {
        &[$(
            Operation::new(
                Some(concat!($prefix, "Invocations", $infix, "AMD")),
                Gate::AmdBallot,
                WideNumbers,
                Wave(W::AmdCombine(Combine::$way, $scan)),
                concat!("The ", $noun, " over ", $lanes, ". Every lane must be active."),
            ),
            Operation::new(
                Some(concat!($prefix, "Invocations", $infix, "NonUniformAMD")),
                Gate::AmdBallot,
                WideNumbers,
                Wave(W::AmdCombineActive(Combine::$way, $scan)),
                concat!("The ", $noun, " over ", $lanes, "."),
            ),
        )+]
    };
}

const BUFFERS: MemorySemantics = MemorySemantics::UNIFORM_MEMORY;
const SHARED: MemorySemantics = MemorySemantics::WORKGROUP_MEMORY;
const IMAGES: MemorySemantics = MemorySemantics::IMAGE_MEMORY;
/// Vulkan ignores atomic counters. They are here to match glslang.
const ALL_MEMORY: MemorySemantics =
    BUFFERS.union(SHARED).union(IMAGES).union(MemorySemantics::ATOMIC_COUNTER_MEMORY);

const SINGLES: &[Operation] = rows! {
    Basic {
        WaveGetLaneCount | gl_SubgroupSize: Fixed => Read(BuiltIn::SubgroupSize),
            "The number of lanes in a wave, active or not.";
        WaveGetLaneIndex | gl_SubgroupInvocationID:
            Fixed => Read(BuiltIn::SubgroupLocalInvocationId),
            "This lane's number in its wave.";
        GetGroupWaveCount(10) | gl_NumSubgroups: Fixed => Read(BuiltIn::NumSubgroups),
            "The number of waves in the workgroup.";
        GetGroupWaveIndex(10) | gl_SubgroupID: Fixed => Read(BuiltIn::SubgroupId),
            "This wave's number in its workgroup.";
        WaveIsFirstLane | subgroupElect: Fixed => Wave(W::Elect),
            "True in the lowest active lane only.";
        _ | subgroupBarrier: Fixed => ControlBarrier(ALL_MEMORY),
            "Waits for the active lanes, and orders all memory accesses among them.";
        _ | subgroupMemoryBarrier: Fixed => MemoryBarrier(ALL_MEMORY),
            "Orders this lane's memory accesses as the wave sees them.";
        _ | subgroupMemoryBarrierBuffer: Fixed => MemoryBarrier(BUFFERS),
            "Orders this lane's buffer accesses as the wave sees them.";
        _ | subgroupMemoryBarrierShared: Fixed => MemoryBarrier(SHARED),
            "Orders this lane's shared memory accesses as the wave sees them.";
        _ | subgroupMemoryBarrierImage: Fixed => MemoryBarrier(IMAGES),
            "Orders this lane's image accesses as the wave sees them.";
    }
    Vote {
        WaveActiveAnyTrue | subgroupAny: Fixed => Wave(W::Any),
            "Whether the condition holds in some active lane.";
        WaveActiveAllTrue | subgroupAll: Fixed => Wave(W::All),
            "Whether the condition holds in every active lane.";
        WaveActiveAllEqual | subgroupAllEqual: Any => Wave(W::AllEqual),
            "Whether the active lanes agree. HLSL answers for each component.";
    }
    Ballot {
        _ | gl_SubgroupEqMask: Fixed => Read(BuiltIn::SubgroupEqMask),
            "The mask of this lane.";
        _ | gl_SubgroupGeMask: Fixed => Read(BuiltIn::SubgroupGeMask),
            "The mask of this lane and the later ones, active or not.";
        _ | gl_SubgroupGtMask: Fixed => Read(BuiltIn::SubgroupGtMask),
            "The mask of the later lanes, active or not.";
        _ | gl_SubgroupLeMask: Fixed => Read(BuiltIn::SubgroupLeMask),
            "The mask of this lane and the earlier ones, active or not.";
        _ | gl_SubgroupLtMask: Fixed => Read(BuiltIn::SubgroupLtMask),
            "The mask of the earlier lanes, active or not.";
        WaveActiveBallot | subgroupBallot: Fixed => Wave(W::Ballot),
            "The mask of the active lanes in which the condition holds.";
        WaveReadLaneFirst | subgroupBroadcastFirst: Any => Wave(W::BroadcastFirst),
            "The value in the lowest active lane.";
        _ | subgroupBroadcast: Any => Wave(W::Broadcast),
            "The value in one lane, which all active lanes name.";
        _ | subgroupInverseBallot: Fixed => Wave(W::InverseBallot),
            "This lane's bit of a mask that all active lanes share.";
        _ | subgroupBallotBitExtract: Fixed => Wave(W::BitExtract),
            "The given lane's bit of a mask.";
        WaveActiveCountBits | subgroupBallotBitCount: Fixed => Wave(W::BitCount(Reduce)),
            "How many lanes meet the condition, or are in the mask.";
        _ | subgroupBallotInclusiveBitCount: Fixed => Wave(W::BitCount(Inclusive)),
            "How many lanes up to and including this one are in the mask.";
        WavePrefixCountBits | subgroupBallotExclusiveBitCount:
            Fixed => Wave(W::BitCount(Exclusive)),
            "How many earlier lanes meet the condition, or are in the mask.";
        WaveMultiPrefixCountBits(5) | _: Fixed => CountInPartition,
            "How many earlier lanes of the partition meet the condition.";
        _ | subgroupBallotFindLSB: Fixed => Wave(W::FindLsb),
            "The lowest lane of a mask that isn't empty.";
        _ | subgroupBallotFindMSB: Fixed => Wave(W::FindMsb),
            "The highest lane of a mask that isn't empty.";
    }
    Shuffle {
        WaveReadLaneAt | subgroupShuffle: Any => Wave(W::Shuffle),
            "The value in the given lane. Each lane may name another.";
        _ | subgroupShuffleXor: Any => Wave(W::ShuffleXor),
            "The value in the lane whose number differs from this one's in the given bits.";
    }
    ShuffleRelative {
        _ | subgroupShuffleUp: Any => Wave(W::ShuffleUp),
            "The value so many lanes earlier. It doesn't wrap.";
        _ | subgroupShuffleDown: Any => Wave(W::ShuffleDown),
            "The value so many lanes later. It doesn't wrap.";
    }
    Rotate {
        _ | subgroupRotate: Any => Wave(W::Rotate),
            "The value so many lanes later, wrapping at the end of the wave.";
        _ | subgroupClusteredRotate: Any => ClusteredRotate,
            "The value so many lanes later, wrapping at the end of the cluster.";
    }
    Quad {
        QuadReadLaneAt | subgroupQuadBroadcast: NumbersOrGlslBools => Wave(W::QuadBroadcast),
            "The value in lane 0, 1, 2 or 3 of the quad. In HLSL each lane may name another.";
        QuadReadAcrossX | subgroupQuadSwapHorizontal:
            NumbersOrGlslBools => Wave(W::QuadSwap(Horizontal)),
            "The value in the other lane of the quad's row.";
        QuadReadAcrossY | subgroupQuadSwapVertical:
            NumbersOrGlslBools => Wave(W::QuadSwap(Vertical)),
            "The value in the other lane of the quad's column.";
        QuadReadAcrossDiagonal | subgroupQuadSwapDiagonal:
            NumbersOrGlslBools => Wave(W::QuadSwap(Diagonal)),
            "The value in the opposite corner of the quad.";
    }
    QuadControl {
        QuadAny(7) | subgroupQuadAny: Fixed => Wave(W::QuadAny),
            "Whether the condition holds in some lane of the quad.";
        QuadAll(7) | subgroupQuadAll: Fixed => Wave(W::QuadAll),
            "Whether the condition holds in every lane of the quad.";
    }
    Partitioned {
        WaveMatch(5) | subgroupPartitionNV: NumbersOrGlslBools => Wave(W::Partition),
            "The mask of the active lanes whose value equals this one's in every component.";
    }
    Demote {
        IsHelperLane(6) | helperInvocationEXT: Fixed => IsHelper,
            "Whether this lane only runs to give its quad derivatives.";
    }
    ArbBallot {
        _ | gl_SubGroupSizeARB: Fixed => Read(BuiltIn::SubgroupSize),
            "The number of lanes in a wave, active or not.";
        _ | gl_SubGroupInvocationARB: Fixed => Read(BuiltIn::SubgroupLocalInvocationId),
            "This lane's number in its wave.";
        _ | gl_SubGroupEqMaskARB: Fixed => Read(BuiltIn::SubgroupEqMask),
            "The mask of this lane.";
        _ | gl_SubGroupGeMaskARB: Fixed => Read(BuiltIn::SubgroupGeMask),
            "The mask of this lane and the later ones, active or not.";
        _ | gl_SubGroupGtMaskARB: Fixed => Read(BuiltIn::SubgroupGtMask),
            "The mask of the later lanes, active or not.";
        _ | gl_SubGroupLeMaskARB: Fixed => Read(BuiltIn::SubgroupLeMask),
            "The mask of this lane and the earlier ones, active or not.";
        _ | gl_SubGroupLtMaskARB: Fixed => Read(BuiltIn::SubgroupLtMask),
            "The mask of the earlier lanes, active or not.";
        _ | ballotARB: Fixed => Wave(W::ArbBallot),
            "The mask of the active lanes in which the condition holds.";
        _ | readFirstInvocationARB: Words => Wave(W::ArbBroadcastFirst),
            "The value in the lowest active lane.";
        _ | readInvocationARB: Words => Wave(W::ArbBroadcast),
            "The value in one lane, which all active lanes name.";
    }
    ArbVote {
        _ | anyInvocationARB: Fixed => Wave(W::ArbAny),
            "Whether the condition holds in some active lane.";
        _ | allInvocationsARB: Fixed => Wave(W::ArbAll),
            "Whether the condition holds in every active lane.";
        _ | allInvocationsEqualARB: Fixed => Wave(W::ArbAllEqual),
            "Whether the active lanes agree on the condition.";
    }
    Glsl460 {
        _ | anyInvocation: Fixed => Wave(W::ArbAny),
            "Whether the condition holds in some active lane.";
        _ | allInvocations: Fixed => Wave(W::ArbAll),
            "Whether the condition holds in every active lane.";
        _ | allInvocationsEqual: Fixed => Wave(W::ArbAllEqual),
            "Whether the active lanes agree on the condition.";
    }
    AmdBallot {
        _ | swizzleInvocationsAMD: Words => Wave(W::AmdSwizzle),
            "The value in the lane of the quad that the offsets name, or 0 if that is inactive.";
        _ | swizzleInvocationsMaskedAMD: Words => Wave(W::AmdSwizzleMasked),
            "The value in the lane that an AND, OR and XOR lead to, or 0 if that is inactive.";
        _ | writeInvocationAMD: Words => Wave(W::AmdWrite),
            "The second value in the given lane, and the first in the others.";
        _ | mbcntAMD: Fixed => Wave(W::AmdMbcnt),
            "How many earlier lanes are in the mask.";
    }
};

const PARTS: &[&[Operation]] = &[
    SINGLES,
    family! { "WaveActive" * (0) [Add Mul Min Max And Or Xor] | "subgroup" *:
    Arithmetic => Combine(Reduce), "the active lanes" },
    family! { _ | "subgroupInclusive" *:
    Arithmetic => Combine(Inclusive), "this and the earlier active lanes" },
    family! { "WavePrefix" * (0) [Add Mul] | "subgroupExclusive" *:
    Arithmetic => Combine(Exclusive), "the earlier active lanes" },
    family! { _ | "subgroupClustered" *:
    Clustered => Clustered, "the active lanes of the cluster" },
    family! { _ | "subgroupPartitioned" * "NV":
    Partitioned => Partitioned(Reduce), "the partition" },
    family! { _ | "subgroupPartitionedInclusive" * "NV":
    Partitioned => Partitioned(Inclusive), "this and the earlier lanes of the partition" },
    family! { "WaveMultiPrefix" * (5) [Add Mul And Or Xor] | "subgroupPartitionedExclusive" * "NV":
    Partitioned => Partitioned(Exclusive), "the earlier lanes of the partition" },
    amd_family! { "" => Reduce, "the active lanes" },
    amd_family! { "InclusiveScan" => Inclusive, "this and the earlier active lanes" },
    amd_family! { "ExclusiveScan" => Exclusive, "the earlier active lanes" },
];

const COUNT: usize = {
    let (mut count, mut parts) = (0, PARTS);
    while let [part, rest @ ..] = parts {
        (count, parts) = (count + part.len(), rest);
    }
    count
};

pub static OPERATIONS: [Operation; COUNT] = {
    let (mut all, mut next, mut parts) = ([SINGLES[0]; COUNT], 0, PARTS);
    while let [part, rest @ ..] = parts {
        all.split_at_mut(next).1.split_at_mut(part.len()).0.copy_from_slice(part);
        (next, parts) = (next + part.len(), rest);
    }
    all
};

/// The operation that a language spells so.
pub fn find(name: &str, language: Language) -> Option<Spelling> {
    static GLSL: Index = index(Language::Glsl);
    static HLSL: Index = index(Language::Hlsl);
    let index = if language == Language::Glsl { &GLSL } else { &HLSL };
    let row = index.find(name, |row| OPERATIONS[row].name(language))?;
    OPERATIONS[row].spelling(language)
}

type Index = NameIndex<{ (2 * COUNT).next_power_of_two() }>;

const fn index(language: Language) -> Index {
    let (mut names, mut row) = ([""; COUNT], 0);
    while row < COUNT {
        names[row] = OPERATIONS[row].name(language);
        row += 1;
    }
    NameIndex::new(&names)
}

impl Operation {
    const fn new(
        glsl: Option<&'static str>,
        gate: Gate,
        operands: Operands,
        action: Action,
        doc: &'static str,
    ) -> Operation {
        Operation { hlsl: None, shader_model: (6, 0), glsl, gate, operands, action, doc }
    }

    const fn in_hlsl(self, hlsl: Option<&'static str>, minor: u8) -> Operation {
        Operation { hlsl, shader_model: (6, minor), ..self }
    }

    /// Empty if the language lacks the operation.
    const fn name(&self, language: Language) -> &'static str {
        match (language, self.glsl, self.hlsl) {
            (Language::Glsl, Some(name), _) | (Language::Hlsl, _, Some(name)) => name,
            _ => "",
        }
    }
}
