//! Writes the instructions within a block.

use std::ops::RangeInclusive;

use rspirv::grammar::OperandKind;
use smallvec::SmallVec;
use spirv::{Capability, Decoration, ImageFormat, ImageOperands, Op as Opcode, StorageClass};
use wavec_ir::{
    ConstantKind, Effects, Flags, Inst, InstId, Op, Scalar, Type, TypeId, Value, WaveOp,
};
use wavec_source::{Id, SpirvVersion};

use crate::emitter::{Emitter, Typed};
use crate::function::{Body, Slot};
use crate::memory::Marks;
use crate::writer::{Grammar, Section, Words};

const MAX_INDICES: usize = 255;
const ATOMICS: RangeInclusive<u16> = Opcode::AtomicLoad as u16..=Opcode::AtomicXor as u16;

pub(crate) type Arguments = SmallVec<[Typed; 8]>;

impl Body<'_, '_> {
    pub(crate) fn write_instruction(&mut self, id: InstId, inst: &Inst) {
        let (Inst { op, ty, flags, .. }, values) = (*inst, self.function.args(inst));
        match op {
            Op::Variable => return self.write_variable(id, ty),
            Op::Copy => return self.write_copy(id, values[0], flags),
            Op::InterpolateAtCentroid | Op::InterpolateAtSample | Op::InterpolateAtOffset
                if self.emitter.component(ty) == Scalar::F16 =>
            {
                self.emitter.require_extension("SPV_AMD_gpu_shader_half_float");
            }
            Op::TraceRayKHR
            | Op::ExecuteCallableKHR
            | Op::ReportIntersectionKHR
            | Op::RayQueryInitializeKHR => self.emitter.check_ray_operation(op, values),
            Op::Native { opcode, .. } if ATOMICS.contains(&opcode) => {
                self.emitter.require_atomic(ty)
            }
            Op::SetMeshOutputsEXT => self.emitter.check_mesh_counts(values),
            Op::AccessChain | Op::Extract | Op::Insert => {
                let indices = values.len() - if op == Op::Insert { 2 } else { 1 };
                self.emitter.limit(indices, MAX_INDICES, "indices in one access");
            }
            Op::SampledImage => {
                self.slots[id.index()].per_block = Some((id, 0));
                return;
            }
            _ => {}
        }
        let mut args = Arguments::new();
        let (mut first_marks, mut all_marks) = (Marks::empty(), Marks::empty());
        for (position, &value) in values.iter().enumerate() {
            let (arg, marks) = match self.special_argument(op, position, value) {
                Some(arg) => (arg, Marks::empty()),
                None => self.argument(value),
            };
            args.push(arg);
            all_marks |= marks;
            if position == 0 {
                first_marks = marks;
            }
        }

        self.emitter.last_result = 0;
        let mut marks = Marks::empty();
        let result = match op {
            Op::AccessChain => {
                marks = self.follow_chain(values, first_marks, flags);
                // Code that never runs may have a negative index, and the validator refuses one.
                for (arg, value) in args.iter_mut().zip(values) {
                    let fixed = value.as_constant().and_then(|it| self.emitter.module.integer(it));
                    if fixed.is_some_and(|index| index < 0) {
                        *arg = self.emitter.splat_bits(TypeId::U32, i32::MAX as u64);
                    }
                }
                match self.heap_view(values[0]) {
                    Some(view) => self.emitter.heap_chain(view, ty, &args),
                    None => self.emitter.op_with(Opcode::AccessChain, ty, &[], &args),
                }
            }
            Op::ImageTexelPointer if self.is_in_heap(values[0]) => {
                marks = first_marks;
                self.emitter.heap_texel_pointer(ty, &args)
            }
            Op::Load | Op::Store => {
                if self.emitter.is_opaque(ty) {
                    marks = first_marks;
                }
                self.write_access(inst, &mut args, first_marks)
            }
            Op::Image | Op::ImageTexelPointer => {
                marks = first_marks;
                self.emitter.compute(op, ty, &args)
            }
            Op::ImageRead | Op::ImageSparseRead | Op::ImageWrite => {
                self.emitter.add_texel_operands(op, &mut args, first_marks, flags);
                self.emitter.compute(op, ty, &args)
            }
            Op::Wave(WaveOp::Broadcast | WaveOp::QuadBroadcast)
                if values[1].as_constant().is_none() =>
            {
                self.emitter.require_version("a lane that isn't constant", SpirvVersion::V1_5);
                self.emitter.compute(op, ty, &args)
            }
            _ => {
                // An index stays non-uniform through the arithmetic that is done on it.
                if !all_marks.is_empty() && op.effects() == Effects::PURE {
                    let is_index = ty.shape().is_some_and(|(scalar, _)| scalar.is_integer());
                    let reads_image = self.emitter.is_opaque(args[0].ty);
                    if is_index && !reads_image {
                        marks = all_marks & Marks::NON_UNIFORM;
                    }
                }
                self.emitter.compute(op, ty, &args)
            }
        };
        self.emitter.compute_narrow_types(op, ty, &args);
        self.emitter.require_operands(op, values);
        if result.id == self.emitter.last_result && ty != TypeId::VOID {
            self.bind(id, result, marks);
        } else {
            marks.set(Marks::NON_UNIFORM, (all_marks | flags.into()).contains(Marks::NON_UNIFORM));
            self.slots[id.index()] = Slot { id: result.id, marks, per_block: None };
        }
    }

    /// Makes a new id the result of an instruction, and decorates it.
    #[inline]
    pub(crate) fn bind(&mut self, id: InstId, result: Typed, marks: Marks) {
        let Inst { op, flags, .. } = self.function.insts[id];
        let marks = marks | flags.into();
        self.emitter.decorate_precision(result, op, flags);
        if marks.contains(Marks::NON_UNIFORM) {
            let is_pointer = self.emitter.module.types.pointee(result.ty).is_some();
            if flags.contains(Flags::NON_UNIFORM) || is_pointer || self.emitter.is_opaque(result.ty)
            {
                self.emitter.require(Capability::ShaderNonUniform);
                self.emitter.decorate(result.id, Decoration::NonUniform);
            }
        }
        self.slots[id.index()] = Slot { id: result.id, marks, per_block: None };
    }

    /// A constant that its place turns into something else, such as the set of an `OpExtInst`.
    #[inline]
    fn special_argument(&mut self, op: Op, position: usize, value: Value) -> Option<Typed> {
        match op {
            Op::Store if position == 1 => self.emitter.narrowed_constant(value.as_constant()?),
            // SPIR-V forbids a negative constant, even in code that never runs.
            Op::AccessChain if position > 0 => {
                let index = self.emitter.module.integer(value.as_constant()?)?;
                (index < 0).then(|| Typed { id: self.emitter.u32_id(u32::MAX), ty: TypeId::U32 })
            }
            Op::Native { opcode, .. } if position == 0 && opcode == Opcode::ExtInst as u16 => {
                let ConstantKind::String(name) = self.emitter.module[value.as_constant()?].kind
                else {
                    return None;
                };
                Some(Typed { id: self.emitter.import(name.as_str()), ty: TypeId::VOID })
            }
            _ => None,
        }
    }

    /// All variables go at the start of the function's first block.
    fn write_variable(&mut self, inst: InstId, ty: TypeId) {
        let emitter = &mut *self.emitter;
        if let Some((class, held)) = emitter.module.types.pointee(ty) {
            emitter.check_contents(class, held);
        }
        let (type_id, class) = (Some(emitter.type_id(ty)), StorageClass::Function);
        let id = emitter.out.define(Section::Functions, Opcode::Variable, type_id, &[class as u32]);
        if let Some((_, held)) = emitter.module.types.pointee(ty) {
            emitter.computed_type_id(held);
        }
        emitter.decorate_aliasing(id, ty, &[]);
        self.bind(inst, Typed { id, ty }, Marks::empty());
    }

    fn write_copy(&mut self, inst: InstId, value: Value, flags: Flags) {
        let mut slot = self.slot_of(value);
        if flags.contains(Flags::NON_UNIFORM) && value.as_constant().is_none() {
            let Some((source, _)) = slot.per_block else {
                let copy =
                    self.emitter.op(Opcode::CopyObject, self.function.insts[inst].ty, &[slot.id]);
                return self.bind(inst, copy, slot.marks);
            };
            slot.marks |= Marks::NON_UNIFORM;
            slot.per_block = Some((source, 0));
        }
        self.slots[inst.index()] = slot;
    }

    /// Writes the `SampledImage` at `source` in the current block, for the value `inst`.
    pub(crate) fn write_sampled_image(&mut self, inst: InstId, source: InstId) {
        let definition = &self.function.insts[source];
        let mut marks = self.slots[inst.index()].marks | definition.flags.into();
        let mut operands = Words::new();
        for &value in self.function.args(definition) {
            let (part, part_marks) = self.argument(value);
            operands.push(part.id);
            marks |= part_marks;
        }
        let result = self.emitter.op(Opcode::SampledImage, definition.ty, &operands);
        self.bind(inst, result, marks);
        self.slots[inst.index()].per_block = Some((source, self.flow.label));
    }
}

impl Emitter<'_> {
    /// Writes any operation that needs to know no more of its arguments than their types.
    pub(crate) fn compute(&mut self, op: Op, ty: TypeId, args: &[Typed]) -> Typed {
        match op {
            Op::Copy => args[0],
            Op::Convert => self.convert(args[0], ty),
            Op::Bitcast => self.bitcast(args[0], ty),
            Op::Select => self.select(args[0], args[1], args[2]),
            Op::Construct => self.construct(ty, args),
            Op::CopyLogical => self.copy_logical(args[0], ty),
            Op::Extract => self.op_with(Opcode::CompositeExtract, ty, &[], args),
            Op::Insert => self.op_with(Opcode::CompositeInsert, ty, &[], args),
            Op::Shuffle => self.op_with(Opcode::VectorShuffle, ty, &[], args),
            Op::Call => self.op_with(Opcode::FunctionCall, ty, &[], args),
            Op::BitCount | Op::BitReverse | Op::FindLsb | Op::FindMsb => {
                self.scan_bits(op, ty, args[0])
            }
            Op::BitFieldExtract | Op::BitFieldInsert => self.bit_field(op, args),
            Op::AtomicAdd | Op::AtomicMin | Op::AtomicMax => self.atomic_arithmetic(op, ty, args),
            Op::Wave(op) => self.wave(op, ty, args),
            // The IR has no types as arguments, so it gives a value of the type.
            Op::Native { opcode, .. } if opcode == Opcode::CooperativeMatrixLengthKHR as u16 => {
                let types: Words = args.iter().map(|matrix| self.type_id(matrix.ty)).collect();
                self.op(Opcode::CooperativeMatrixLengthKHR, ty, &types)
            }
            Op::Native { opcode, .. } => self.numbered(opcode, ty, args),
            _ => match (op.math_opcode(), op.direct_opcode()) {
                (Some(opcode), _) => {
                    if op.effects() == Effects::READS {
                        self.require(Capability::InterpolationFunction);
                    }
                    self.math(opcode, ty, args)
                }
                (_, Some(opcode)) => {
                    self.require_for_types(op, ty, args);
                    self.numbered(opcode as u16, ty, args)
                }
                _ => self.arithmetic(op, ty, args),
            },
        }
    }

    /// An instruction that takes the arguments as they are. The grammar says if it has a result.
    pub(crate) fn numbered(&mut self, opcode: u16, ty: TypeId, args: &[Typed]) -> Typed {
        let grammar = self.out.grammar(opcode);
        if let Some(grammar) = grammar.filter(|grammar| has_result(grammar)) {
            return self.op_with(grammar.opcode, ty, &[], args);
        }
        let operands: Words = args.iter().map(|arg| arg.id).collect();
        let has_result = grammar.is_none() && ty != TypeId::VOID;
        let type_id = has_result.then(|| self.type_id(ty));
        let id = has_result.then(|| self.out.new_id());
        self.out.write_numbered(Section::Body, opcode, type_id, id, &operands);
        self.last_result = id.unwrap_or(0);
        Typed { id: self.last_result, ty }
    }

    /// The capabilities that an instruction needs for the types that it is used with.
    fn require_for_types(&mut self, op: Op, ty: TypeId, args: &[Typed]) {
        use Op::*;
        match op {
            ImageRead | ImageSparseRead | ImageWrite => {
                if let Type::Image(image) = self.module.types[args[0].ty]
                    && image.format == ImageFormat::Unknown
                    && image.dim != spirv::Dim::DimSubpassData
                {
                    self.require(match op {
                        ImageWrite => Capability::StorageImageWriteWithoutFormat,
                        _ => Capability::StorageImageReadWithoutFormat,
                    });
                }
            }
            SDot | UDot | SUDot | SDotAccSat | UDotAccSat | SUDotAccSat => {
                self.require(match args[0].ty.shape() {
                    Some((_, 1)) => Capability::DotProductInput4x8BitPacked,
                    Some((Scalar::I8 | Scalar::U8, 4)) => Capability::DotProductInput4x8Bit,
                    _ => Capability::DotProductInputAll,
                });
            }
            IsHelperInvocationEXT => {
                self.out.needs.beyond_core = Some("SPV_EXT_demote_to_helper_invocation");
            }
            AtomicStore => self.require_atomic(args[3].ty),
            AtomicLoad
            | AtomicExchange
            | AtomicCompareExchange
            | AtomicISub
            | AtomicAnd
            | AtomicOr
            | AtomicXor => self.require_atomic(ty),
            _ => {}
        }
    }

    /// The capabilities that the masks and scopes among an instruction's operands need.
    fn require_operands(&mut self, op: Op, values: &[Value]) {
        let opcode = match op {
            Op::Load if values.len() > 1 => Opcode::Load as u16,
            Op::Store if values.len() > 2 => Opcode::Store as u16,
            Op::AtomicAdd | Op::AtomicMin | Op::AtomicMax => Opcode::AtomicIAdd as u16,
            Op::Native { opcode, .. } => opcode,
            // Its scope chooses a clock, and orders no memory.
            Op::ReadClockKHR => return,
            _ => match op.direct_opcode() {
                Some(opcode) => opcode as u16,
                None => return,
            },
        };
        let Some(grammar) = self.out.grammar(opcode) else { return };
        let operands = &grammar.operands[if has_result(grammar) { 2 } else { 0 }..];
        let module = self.module;
        let number = |value: Option<&Value>| value.and_then(|&value| module.index_value(value));
        for (operand, value) in operands.iter().zip(values) {
            let word = || number(Some(value)).unwrap_or(0);
            match operand.kind {
                OperandKind::IdScope => self.require_scope(number(Some(value))),
                OperandKind::IdMemorySemantics => self.require_semantics(word()),
                OperandKind::MemoryAccess => {
                    self.require_memory_access(word(), number(values.last()))
                }
                OperandKind::ImageOperands => {
                    let mask = ImageOperands::from_bits_retain(word());
                    self.require_image_operands(op, mask, number(values.last()));
                }
                _ => {}
            }
        }
    }

    /// `last` is the instruction's last operand, which is a scope if the mask asks for one.
    fn require_image_operands(&mut self, op: Op, mask: ImageOperands, last: Option<u32>) {
        // One by one, as the capabilities of a whole mask would be read as alternatives.
        for operand in mask - ImageOperands::LOD - ImageOperands::GRAD {
            self.require_operand(operand);
        }
        if mask.contains(ImageOperands::OFFSETS) {
            self.require(Capability::ImageGatherExtended);
        }
        if mask.intersects(ImageOperands::MAKE_TEXEL_AVAILABLE | ImageOperands::MAKE_TEXEL_VISIBLE)
        {
            self.require_scope(last);
        }
        if mask.intersects(ImageOperands::SIGN_EXTEND | ImageOperands::ZERO_EXTEND) {
            self.require_version("extending a texel", SpirvVersion::V1_4);
        }
        if mask.contains(ImageOperands::NONTEMPORAL) {
            self.require_version("a non-temporal image access", SpirvVersion::V1_6);
        }
        if mask.intersects(ImageOperands::BIAS | ImageOperands::LOD) {
            match op {
                Op::ImageGather | Op::ImageSparseGather => {
                    self.require(Capability::ImageGatherBiasLodAMD)
                }
                Op::ImageRead | Op::ImageSparseRead | Op::ImageWrite => {
                    self.require(Capability::ImageReadWriteLodAMD);
                }
                _ => {}
            }
        }
    }
}

fn has_result(grammar: Grammar) -> bool {
    grammar.operands.first().is_some_and(|operand| operand.kind == OperandKind::IdResultType)
}
