//! The table of operations. Passes ask it about effects and know few operations by name.

use crate::WaveOp;

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Effects: u8 {
        /// Reads memory or other state that may change.
        const READS = 1;
        /// Changes memory or other state, so it stays even if its result is unused.
        const WRITES = 1 << 1;
        /// Depends on which lanes are active. It is never moved to, merged with, or duplicated
        /// into another region.
        const CONVERGENT = 1 << 2;
        /// Takes derivatives across a quad.
        const QUAD = 1 << 3;
        /// Opens, divides or closes a construct, or receives a jump's value.
        const STRUCTURE = 1 << 4;
        /// Ends a region.
        const TERMINATES = 1 << 5;
    }
}

impl Effects {
    pub const PURE: Effects = Effects::empty();
    pub const UPDATES: Effects = Effects::READS.union(Effects::WRITES);
    pub const DERIVATIVE: Effects = Effects::CONVERGENT.union(Effects::QUAD);
    pub const ANY: Effects = Effects::UPDATES.union(Effects::CONVERGENT);
}

macro_rules! ops {
    (
        own { $($own_effects:ident: $($(#[$doc:meta])* $own:ident),+;)* }
        math { $($math_effects:ident: $($math:ident),+;)* }
        direct { $($direct_effects:ident: $($direct:ident),+;)* }
    ) => {
        /// What an instruction does.
        ///
        /// Arithmetic takes scalars or vectors of one type, and means what that type's kind and
        /// sign make it mean. An operation named like a SPIR-V or GLSL.std.450 instruction takes
        /// that instruction's operands, with its masks and literals as literal values.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Op {
            $($($(#[$doc])* $own,)+)*
            $($($math,)+)*
            $($($direct,)+)*
            Wave(WaveOp),
            /// An instruction that the source spells by number. `OpExtInst` takes its set's name
            /// as a string constant.
            Native { opcode: u16, effects: Effects },
        }

        impl Op {
            /// Every operation that carries no data, with its name.
            pub const NAMED: &[(Op, &str)] = &[
                $($((Op::$own, stringify!($own)),)+)*
                $($((Op::$math, stringify!($math)),)+)*
                $($((Op::$direct, stringify!($direct)),)+)*
            ];

            #[inline]
            pub fn effects(self) -> Effects {
                match self {
                    $($(Op::$own)|+ => Effects::$own_effects,)*
                    $($(Op::$math)|+ => Effects::$math_effects,)*
                    $($(Op::$direct)|+ => Effects::$direct_effects,)*
                    Op::Wave(op) => op.effects(),
                    Op::Native { effects, .. } => effects,
                }
            }

            /// The GLSL.std.450 instruction that this operation always is.
            pub fn math_opcode(self) -> Option<spirv::GlslStd450Op> {
                match self {
                    $($(Op::$math => Some(spirv::GlslStd450Op::$math),)+)*
                    _ => None,
                }
            }

            /// The SPIR-V instruction that this operation always is.
            pub fn direct_opcode(self) -> Option<spirv::Op> {
                match self {
                    $($(Op::$direct => Some(spirv::Op::$direct),)+)*
                    _ => None,
                }
            }
        }
    };
}

ops! {
    own {
        STRUCTURE:
            /// `condition`
            If,
            Else,
            /// The first values of the loop's `Param`s. Literals before them are SPIR-V's loop
            /// control mask and parameters, for hints that the flags can't give.
            Loop,
            Continuing,
            /// `selector`
            Switch,
            /// A literal count, that many constants to match, then the values that the region's
            /// `Param`s take when it is entered from the switch.
            Case,
            /// As `Case`, and it also takes whatever no case matches.
            Default,
            Scope,
            End,
            Param;
        TERMINATES:
            /// `construct, values…`
            Exit,
            /// `loop, values…`
            Continue,
            /// The next values of the loop's `Param`s.
            Repeat,
            /// `condition`, the next values of the loop's `Param`s, then the values that its `End`
            /// gets if the condition is false.
            RepeatIf,
            /// Goes on in the next case, with values for its `Param`s.
            Fallthrough,
            /// With the result, if the function has one.
            Return;
        PURE:
            Add, Sub, Mul, Div,
            /// The remainder with the sign of the dividend.
            Rem,
            /// The remainder with the sign of the divisor.
            Mod,
            Neg,
            /// Bitwise for integers and logical for bools, as are `And`, `Or` and `Xor`.
            Not,
            And, Or, Xor,
            /// The amount may be of any integer type, as for `Shr`.
            Shl,
            Shr,
            /// Ordered for floats, as are all comparisons but `Ne`.
            Eq,
            Ne, Lt, Le, Gt, Ge,
            /// `condition, if true, if false`. The condition is a bool or, for vectors, one bool
            /// for each component. The values may be of any type.
            Select,
            /// Between any two numeric types or bool, by value.
            Convert,
            /// Between numeric types or physical pointers of one total size. The passes remove
            /// one between pointers to descriptors.
            Bitcast,
            /// A composite from its parts. A vector also takes vectors.
            Construct,
            /// `composite, literal indices…`
            Extract,
            /// `part, composite, literal indices…`
            Insert,
            /// `vector, vector, literal components…`
            Shuffle,
            /// The value itself. It exists to carry flags.
            Copy,
            Abs, Sign, Min, Max, Clamp,
            /// Of float vectors or integer vectors.
            Dot,
            /// Of integers of any width, like the rest of this line. The result type may differ.
            BitCount,
            BitReverse, FindLsb, FindMsb,
            /// `base, offset, count`
            BitFieldExtract,
            /// `base, insert, offset, count`
            BitFieldInsert,
            /// Gives a struct of the low and the high half.
            MulExtended,
            /// `value, vertex`: what a value that is read from the stage's inputs is at one vertex
            /// of the primitive. The passes resolve it, and any `InterpolateAt…` of such a value.
            AtVertex,
            /// `pointer, indices…`
            AccessChain;
        READS:
            /// A pointer to new, undefined storage of class `Function`.
            Variable,
            /// `pointer`, then optionally SPIR-V's memory operands.
            Load;
        WRITES:
            /// `pointer, value`, then optionally SPIR-V's memory operands.
            Store;
        UPDATES:
            /// `pointer, scope, semantics, value`, like the rest of this line.
            AtomicAdd,
            AtomicMin, AtomicMax;
        ANY:
            /// `function, arguments…`
            Call,
            /// Makes this a helper invocation, or ends it where the target can't.
            Discard;
    }
    math {
        PURE:
            Round, RoundEven, Trunc, Floor, Ceil, Fract, Radians, Degrees,
            Sin, Cos, Tan, Asin, Acos, Atan, Sinh, Cosh, Tanh, Asinh, Acosh, Atanh, Atan2,
            Pow, Exp, Log, Exp2, Log2, Sqrt, InverseSqrt, Determinant, MatrixInverse,
            ModfStruct, FrexpStruct, Ldexp, FMix, Step, SmoothStep, Fma, NMin, NMax, NClamp,
            PackSnorm4x8, PackUnorm4x8, PackSnorm2x16, PackUnorm2x16, PackHalf2x16,
            UnpackSnorm4x8, UnpackUnorm4x8, UnpackSnorm2x16, UnpackUnorm2x16, UnpackHalf2x16,
            Length, Distance, Cross, Normalize, FaceForward, Reflect, Refract;
        READS: InterpolateAtCentroid, InterpolateAtSample, InterpolateAtOffset;
    }
    direct {
        TERMINATES:
            Unreachable, Kill, TerminateInvocation, IgnoreIntersectionKHR, TerminateRayKHR,
            EmitMeshTasksEXT;
        PURE:
            Any, All, IsNan, IsInf, QuantizeToF16, IAddCarry, ISubBorrow,
            VectorExtractDynamic, VectorInsertDynamic, Transpose, OuterProduct,
            VectorTimesScalar, MatrixTimesScalar, VectorTimesMatrix, MatrixTimesVector,
            MatrixTimesMatrix, ArrayLength, CopyLogical, ConvertUToPtr, ConvertPtrToU,
            SDot, UDot, SUDot, SDotAccSat, UDotAccSat, SUDotAccSat;
        PURE:
            SampledImage, Image, ImageTexelPointer, ImageSparseTexelsResident,
            ImageQuerySize, ImageQuerySizeLod, ImageQueryLevels, ImageQuerySamples,
            ImageSampleExplicitLod, ImageSampleDrefExplicitLod,
            ImageSampleProjExplicitLod, ImageSampleProjDrefExplicitLod,
            ImageSparseSampleExplicitLod, ImageSparseSampleDrefExplicitLod,
            ImageFetch, ImageGather, ImageDrefGather,
            ImageSparseFetch, ImageSparseGather, ImageSparseDrefGather;
        DERIVATIVE:
            DPdx, DPdy, Fwidth, DPdxFine, DPdyFine, FwidthFine, DPdxCoarse, DPdyCoarse,
            FwidthCoarse, ImageQueryLod, ImageSampleImplicitLod, ImageSampleDrefImplicitLod,
            ImageSampleProjImplicitLod, ImageSampleProjDrefImplicitLod,
            ImageSparseSampleImplicitLod, ImageSparseSampleDrefImplicitLod;
        READS: ImageRead, ImageSparseRead, IsHelperInvocationEXT;
        WRITES: ImageWrite;
        UPDATES:
            AtomicLoad, AtomicStore, AtomicExchange, AtomicCompareExchange, AtomicISub,
            AtomicAnd, AtomicOr, AtomicXor, MemoryBarrier, ReadClockKHR;
        ANY:
            ControlBarrier, DemoteToHelperInvocation,
            BeginInvocationInterlockEXT, EndInvocationInterlockEXT,
            EmitVertex, EndPrimitive, EmitStreamVertex, EndStreamPrimitive, SetMeshOutputsEXT;
        ANY: TraceRayKHR, ExecuteCallableKHR, ReportIntersectionKHR;
        PURE: ConvertUToAccelerationStructureKHR;
        UPDATES:
            RayQueryInitializeKHR, RayQueryTerminateKHR, RayQueryProceedKHR,
            RayQueryGenerateIntersectionKHR, RayQueryConfirmIntersectionKHR;
        READS:
            RayQueryGetRayTMinKHR, RayQueryGetRayFlagsKHR,
            RayQueryGetWorldRayOriginKHR, RayQueryGetWorldRayDirectionKHR,
            RayQueryGetIntersectionTypeKHR, RayQueryGetIntersectionTKHR,
            RayQueryGetIntersectionInstanceCustomIndexKHR, RayQueryGetIntersectionInstanceIdKHR,
            RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR,
            RayQueryGetIntersectionGeometryIndexKHR, RayQueryGetIntersectionPrimitiveIndexKHR,
            RayQueryGetIntersectionBarycentricsKHR, RayQueryGetIntersectionFrontFaceKHR,
            RayQueryGetIntersectionCandidateAABBOpaqueKHR,
            RayQueryGetIntersectionObjectRayDirectionKHR,
            RayQueryGetIntersectionObjectRayOriginKHR,
            RayQueryGetIntersectionObjectToWorldKHR, RayQueryGetIntersectionWorldToObjectKHR,
            RayQueryGetIntersectionTriangleVertexPositionsKHR;
    }
}

const _: () = assert!(size_of::<Op>() <= 4);

impl Op {
    pub fn is_terminator(self) -> bool {
        self.effects().contains(Effects::TERMINATES)
    }

    pub fn opens_construct(self) -> bool {
        matches!(self, Op::If | Op::Loop | Op::Switch | Op::Scope)
    }
}
