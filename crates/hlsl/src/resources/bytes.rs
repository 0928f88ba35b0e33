//! Byte-address buffers. Each is an array of 32-bit words, so other widths are split and joined.

use smallvec::SmallVec;
use wavec_ir::{Builder, Effects, Flags, Op, Scalar, TypeId, Value, Values, spirv};
use wavec_sema::layout::LayoutRules;
use wavec_sema::lower::Call;
use wavec_sema::lower::atomic::Ordering;
use wavec_sema::tree::{ExprId, Traits};
use wavec_sema::{Component, Numeric, Rules, Shape, Ty, TyKind};
use wavec_source::{Code, Span, with_stack};

use super::buffer;
use super::kinds::Kind;
use super::method::{Method, Site, input, methods, output};
use crate::checker::Checker;
use crate::template::TemplateArgument;

/// The most scalars that one templated load or store moves.
const MAX_SCALARS: u64 = 1 << 14;

const ANY: fn(&Kind) -> bool = |_| true;
const RW: fn(&Kind) -> bool = Kind::is_writable;

methods! {
    "Load" <T> (1..=2) if ANY, "`Load<T>(address)` reads a `T`, or else a `uint`." => load;
    "Load2" (1..=2) if ANY, "`Load2(address)` reads two words." => load;
    "Load3" (1..=2) if ANY, "`Load3(address)` reads three words." => load;
    "Load4" (1..=2) if ANY, "`Load4(address)` reads four words." => load;
    "Store" <T> (2..=2) if RW, "`Store<T>(address, value)` writes a value of any type." => store;
    "Store2" (2..=2) if RW, "`Store2(address, value)` writes two words." => store;
    "Store3" (2..=2) if RW, "`Store3(address, value)` writes three words." => store;
    "Store4" (2..=2) if RW, "`Store4(address, value)` writes four words." => store;
    "GetDimensions" (1..=1) if ANY, "`GetDimensions(size)` gives the size in bytes." => measure;
    "InterlockedAdd" (2..=3) if RW, "Adds a value at an address, atomically." => atomic;
    "InterlockedAnd" (2..=3) if RW, "Keeps a value's bits at an address, atomically." => atomic;
    "InterlockedOr" (2..=3) if RW, "Sets a value's bits at an address, atomically." => atomic;
    "InterlockedXor" (2..=3) if RW, "Flips a value's bits at an address, atomically." => atomic;
    "InterlockedMin" (2..=3) if RW, "Keeps the smaller value at an address, atomically." => atomic;
    "InterlockedMax" (2..=3) if RW, "Keeps the larger value at an address, atomically." => atomic;
    "InterlockedExchange" (3..=3) if RW, "Writes a value and gives the earlier one." => atomic;
    "InterlockedCompareStore" (3..=3) if RW, "Writes a value if another is there." => atomic;
    "InterlockedCompareExchange" (4..=4) if RW,
        "Writes a value if another is there, and gives the earlier one." => atomic;
    "InterlockedAdd64" (2..=3) if RW, "`InterlockedAdd` of 64 bits." => atomic;
    "InterlockedAnd64" (2..=3) if RW, "`InterlockedAnd` of 64 bits." => atomic;
    "InterlockedOr64" (2..=3) if RW, "`InterlockedOr` of 64 bits." => atomic;
    "InterlockedXor64" (2..=3) if RW, "`InterlockedXor` of 64 bits." => atomic;
    "InterlockedMin64" (2..=3) if RW, "`InterlockedMin` of 64 bits." => atomic;
    "InterlockedMax64" (2..=3) if RW, "`InterlockedMax` of 64 bits." => atomic;
    "InterlockedExchange64" (3..=3) if RW, "`InterlockedExchange` of 64 bits." => atomic;
    "InterlockedCompareStore64" (3..=3) if RW, "`InterlockedCompareStore` of 64 bits." => atomic;
    "InterlockedCompareExchange64" (4..=4) if RW,
        "`InterlockedCompareExchange` of 64 bits." => atomic;
    "InterlockedExchangeFloat" (3..=3) if RW, "`InterlockedExchange` of a float." => atomic;
    "InterlockedCompareStoreFloatBitwise" (3..=3) if RW,
        "`InterlockedCompareStore` of a float's bits." => atomic;
    "InterlockedCompareExchangeFloatBitwise" (4..=4) if RW,
        "`InterlockedCompareExchange` of a float's bits." => atomic;
}

/// A buffer and an address in it, each evaluated once.
struct Cursor {
    buffer: ExprId,
    address: ExprId,
    span: Span,
}

impl Cursor {
    fn new(checker: &mut Checker<'_>, site: &Site<'_>) -> Cursor {
        let buffer = buffer::primary(checker, site.object, site.resource);
        let address = checker.convert(site.arguments[0], Ty::UINT);
        let [buffer, address] = [buffer, address].map(|it| checker.sema.once(it));
        Cursor { buffer, address, span: site.span }
    }

    fn read(&self, checker: &mut Checker<'_>, ty: Ty, offset: u32) -> ExprId {
        if let Some(stored) = stored_vector(checker, ty) {
            let operands = [self.buffer, self.address];
            let value =
                checker.expansion((load_vector, offset.into()), stored, &operands, self.span);
            return checker.sema.retype(value, ty);
        }
        let parts = parts(checker, ty, offset).into_iter();
        let parts: Vec<ExprId> =
            parts.map(|(ty, offset)| with_stack(|| self.read(checker, ty, offset))).collect();
        match ty.numeric() {
            Some(matrix) => checker.sema.assemble(matrix, &parts, self.span),
            None => checker.sema.construct(ty, &parts, self.span),
        }
    }

    /// `value` may be evaluated many times.
    fn write(
        &self,
        checker: &mut Checker<'_>,
        value: ExprId,
        offset: u32,
        steps: &mut Vec<ExprId>,
    ) {
        let ty = checker.sema.ty(value);
        if let Some(stored) = stored_vector(checker, ty) {
            let operands = [self.buffer, self.address, checker.sema.retype(value, stored)];
            let store = (store_vector as _, offset.into());
            return steps.push(checker.expansion(store, Ty::VOID, &operands, self.span));
        }
        let mut scalars = SmallVec::new();
        if ty.numeric().is_some() {
            checker.sema.push_scalars(value, &mut scalars);
        }
        for (index, (_, offset)) in parts(checker, ty, offset).into_iter().enumerate() {
            let part = scalars.get(index).copied();
            let part = part.unwrap_or_else(|| checker.sema.part(value, index as u32, self.span));
            with_stack(|| self.write(checker, part, offset, steps));
        }
    }
}

/// The plain scalar or vector whose bits stand for `ty`, unless that has to be taken apart.
fn stored_vector(checker: &Checker<'_>, ty: Ty) -> Option<Ty> {
    let Numeric { component, shape } = checker.arithmetic_type(ty)?;
    let scalar = if component == Component::Bool { Scalar::U32 } else { component.scalar() };
    shape.full_matrix().is_none().then(|| Ty::vector(scalar.into(), shape.component_count()))
}

/// The fields or elements of `ty`, or a matrix's scalars row by row, each with its offset.
fn parts(checker: &mut Checker<'_>, ty: Ty, start: u32) -> Vec<(Ty, u32)> {
    let packing = LayoutRules::C.into();
    match checker.sema.kind(ty) {
        TyKind::Numeric(Numeric { component, shape: Shape::Matrix { count, size } }) => {
            let (rows, columns) = (u32::from(count), u32::from(size));
            let by_rows = checker.options.settings.legacy_buffer_matrix_order;
            let position = |at: u32| if by_rows { at } else { at % columns * rows + at / columns };
            let offset = |at| start + position(at) * component.scalar().bits() / 8;
            (0..rows * columns).map(|at| (Ty::scalar(component), offset(at))).collect()
        }
        TyKind::Array { element, .. } => {
            let stride = checker.sema.layouter().of(ty, packing).stride;
            let count = checker.sema.tree.types.part_count(ty, &checker.sema.module).unwrap_or(0);
            (0..count).map(|index| (element, start.wrapping_add(index * stride))).collect()
        }
        TyKind::Record(id) => {
            let mut offsets = Vec::new();
            let place = |offset, _| offsets.push(start.wrapping_add(offset));
            checker.sema.layouter().fields(id, packing, place);
            checker.sema.tree.types[id].fields.iter().map(|it| it.ty).zip(offsets).collect()
        }
        _ => Vec::new(),
    }
}

/// The type that a load or store moves, by its name or its template argument, or else `implied`.
fn moved_type(checker: &mut Checker<'_>, site: &Site<'_>, implied: Ty) -> Option<Ty> {
    let ty = match (site.name.as_bytes(), site.explicit) {
        ([.., digit @ b'2'..=b'4'], _) => Ty::vector(Component::U32, digit - b'0'),
        (_, None | Some([])) => implied,
        (_, Some([TemplateArgument::Type(ty)])) => ty.ty,
        _ => {
            site.mismatch(checker, "the template argument is one type");
            return None;
        }
    };
    let ty = checker.require_plain_data(ty, site.span)?;
    let (types, module) = (&checker.sema.tree.types, &checker.sema.module);
    let is_irregular = |kind| match kind {
        TyKind::Array { length: Some(length), .. } => {
            module.integer(length).is_none_or(|length| length > MAX_SCALARS.into())
        }
        _ => matches!(kind, TyKind::Reference(_)),
    };
    if checker.leaf_count(ty) > MAX_SCALARS || types.contains(ty, is_irregular) {
        let message =
            format!("`{}` moves a fixed number of scalars, up to {MAX_SCALARS}", site.name);
        checker.sema.report(Code::LimitExceeded, site.span, message);
        return None;
    }
    Some(ty)
}

fn load(checker: &mut Checker<'_>, site: &Site<'_>) -> ExprId {
    site.refuse_status(checker);
    let Some(ty) = moved_type(checker, site, Ty::UINT) else {
        return checker.sema.poison(site.span);
    };
    let cursor = Cursor::new(checker, site);
    let value = cursor.read(checker, ty, 0);
    checker.sema.sequence(&[cursor.buffer, cursor.address], value, site.span)
}

fn store(checker: &mut Checker<'_>, site: &Site<'_>) -> ExprId {
    let given = super::contents(checker, site.arguments[1]);
    let concrete = checker.concrete(given);
    let Some(ty) = moved_type(checker, site, checker.sema.ty(concrete)) else {
        return checker.sema.poison(site.span);
    };
    let (cursor, value) = (Cursor::new(checker, site), checker.convert(given, ty));
    let value = checker.sema.once(value);
    let mut steps = vec![cursor.buffer, cursor.address, value];
    cursor.write(checker, value, 0, &mut steps);
    let nothing = checker.sema.zero(Ty::VOID, site.span);
    checker.sema.sequence(&steps, nothing, site.span)
}

fn measure(checker: &mut Checker<'_>, site: &Site<'_>) -> ExprId {
    let store_size = |b: &mut Builder<'_>, call: &mut Call<'_>| {
        let words = buffer::length(b, call.args[0]);
        let bytes = with_constant(b, Op::Mul, words, 4);
        b.store(call.args[1], bytes);
        bytes
    };
    let buffer = buffer::primary(checker, site.object, site.resource);
    site.expand(checker, buffer, &[output(Ty::UINT)], Ty::VOID, (store_size, 0))
}

fn with_constant(b: &mut Builder<'_>, op: Op, value: Value, constant: u32) -> Value {
    if op == Op::Add && constant == 0 {
        return value;
    }
    let constant = b.u32(constant);
    b.apply(op, &[value, constant])
}

/// A pointer to the word that lies `skipped` words after the one with this index.
fn word(b: &mut Builder<'_>, buffer: Value, index: Value, skipped: u32) -> Value {
    let (words, index) = (b.u32(0), with_constant(b, Op::Add, index, skipped));
    b.access(buffer, &[words, index])
}

/// The word that holds the 16 bits at `address + offset`, and how far up in it they lie.
fn half_word(b: &mut Builder<'_>, buffer: Value, address: Value, offset: u32) -> (Value, Value) {
    let address = with_constant(b, Op::Add, address, offset);
    let index = with_constant(b, Op::Shr, address, 2);
    let byte = with_constant(b, Op::And, address, 2);
    (word(b, buffer, index, 0), with_constant(b, Op::Shl, byte, 3))
}

fn load_vector(b: &mut Builder<'_>, call: &mut Call<'_>) -> Value {
    let ([buffer, address], offset) = (call.args(), call.detail as u32);
    let (scalar, count) = call.result.shape().unwrap_or((Scalar::U32, 1));
    let read = |b: &mut Builder<'_>, index, skipped| {
        let pointer = word(b, buffer, index, offset / 4 + skipped);
        b.load(pointer)
    };
    let index = if scalar.bits() == 16 { address } else { with_constant(b, Op::Shr, address, 2) };
    let component = |at: u32| match scalar.bits() {
        16 => {
            let (pointer, shift) = half_word(b, buffer, address, offset + 2 * at);
            let word = b.load(pointer);
            let shifted = b.apply(Op::Shr, &[word, shift]);
            b.convert(shifted, Scalar::U16)
        }
        64 => {
            let words = [read(b, index, 2 * at), read(b, index, 2 * at + 1)];
            let pair = b.construct(TypeId::vector(Scalar::U32, 2), &words);
            b.bitcast(pair, TypeId::scalar(scalar))
        }
        _ => read(b, index, at),
    };
    let components: Values = (0..count.into()).map(component).collect();
    let held = b.module.types.scalar_of(b.type_of(components[0])).unwrap_or(scalar);
    let bits = b.construct(call.result.with_scalar(held), &components);
    b.bitcast(bits, call.result)
}

fn store_vector(b: &mut Builder<'_>, call: &mut Call<'_>) -> Value {
    let ([buffer, address, value], offset) = (call.args(), call.detail as u32);
    let ty = b.type_of(value);
    let words = match ty.shape().map_or(32, |(scalar, _)| scalar.bits()) {
        16 => {
            let address = with_constant(b, Op::Add, address, offset);
            store_halves(b, buffer, address, value);
            return value;
        }
        64 => {
            let parts = b.parts(value);
            let split = |part| {
                let pair = b.bitcast(part, TypeId::vector(Scalar::U32, 2));
                b.parts(pair)
            };
            parts.into_iter().flat_map(split).collect()
        }
        _ => {
            let bits = b.bitcast(value, ty.with_scalar(Scalar::U32));
            b.parts(bits)
        }
    };
    store_words(b, buffer, address, offset / 4, &words);
    value
}

fn store_words(b: &mut Builder<'_>, buffer: Value, address: Value, skipped: u32, words: &[Value]) {
    let index = with_constant(b, Op::Shr, address, 2);
    for (at, &value) in (skipped..).zip(words) {
        let pointer = word(b, buffer, index, at);
        b.store(pointer, value);
    }
}

/// Another invocation may be writing the rest of a word, so half of one is changed atomically.
fn store_halves(b: &mut Builder<'_>, buffer: Value, address: Value, value: Value) {
    let bits = b.bitcast(value, b.type_of(value).with_scalar(Scalar::U16));
    let bits = b.convert(bits, Scalar::U32);
    let halves = b.parts(bits);
    let one_by_one = |b: &mut Builder<'_>, first: usize| {
        for (at, &half) in halves.iter().enumerate().skip(first) {
            let (pointer, shift) = half_word(b, buffer, address, 2 * at as u32);
            let mask = b.u32(0xffff);
            let [mask, half] = [mask, half].map(|it| b.apply(Op::Shl, &[it, shift]));
            let others = b.apply(Op::Not, &[mask]);
            for (op, operand) in [(Op::AtomicAnd, others), (Op::AtomicOr, half)] {
                Ordering::relaxed(b).emit(b, op, pointer, Traits::empty(), &[operand]);
            }
        }
    };
    if halves.len() == 1 {
        return one_by_one(b, 0);
    }
    let (byte, zero) = (with_constant(b, Op::And, address, 2), b.u32(0));
    let is_aligned = b.compare(Op::Eq, byte, zero);
    b.open(Op::If, &[is_aligned], Flags::empty());
    let join = |pair: &[Value]| {
        let high = with_constant(b, Op::Shl, pair[1], 16);
        b.apply(Op::Or, &[pair[0], high])
    };
    let words: Values = halves.chunks_exact(2).map(join).collect();
    store_words(b, buffer, address, 0, &words);
    one_by_one(b, 2 * words.len());
    b.next_region(Op::Else, &[]);
    one_by_one(b, 0);
    b.close();
}

/// The operation of each method whose name continues `Interlocked` like this.
const ATOMICS: [(&str, Op); 8] = [
    ("Add", Op::AtomicAdd),
    ("And", Op::AtomicAnd),
    ("Or", Op::AtomicOr),
    ("Xor", Op::AtomicXor),
    ("Min", Op::AtomicMin),
    ("Max", Op::AtomicMax),
    ("Exchange", Op::AtomicExchange),
    ("Compare", Op::AtomicCompareExchange),
];

fn atomic_op(method: &str) -> Op {
    let rest = &method["Interlocked".len()..];
    ATOMICS.iter().find(|(stem, _)| rest.starts_with(stem)).map_or(Op::AtomicAdd, |row| row.1)
}

fn operand_count(op: Op) -> usize {
    if op == Op::AtomicCompareExchange { 2 } else { 1 }
}

fn atomic(checker: &mut Checker<'_>, site: &Site<'_>) -> ExprId {
    let (op, is_wide) = (atomic_op(site.name), site.name.ends_with("64"));
    // The value says whether a minimum or maximum is signed, and a literal says nothing.
    let given = checker.arithmetic_type(checker.sema.ty(site.arguments[1])).map(|it| it.component);
    let is_signed = match given {
        _ if !matches!(op, Op::AtomicMin | Op::AtomicMax) => false,
        Some(Component::LiteralInt) => {
            checker.sema.evaluate_integer(site.arguments[1]).is_some_and(|value| value < 0)
        }
        _ => given.is_some_and(|it| it.scalar().is_signed()),
    };
    let scalar = if is_wide { Scalar::U64 } else { Scalar::U32 }.as_integer(is_signed);
    let ty = if site.name.contains("Float") { Ty::FLOAT } else { Ty::scalar(scalar.into()) };
    let mut formals = vec![input(Ty::UINT)];
    formals.resize(1 + operand_count(op), input(ty));
    formals.resize(site.arguments.len(), output(ty));
    let buffer = match site.resource.companion {
        Some(wide) if is_wide => checker.half_of(site.object, 1, wide),
        None if is_wide => return site.mismatch(checker, "name the method directly after the dot"),
        _ => buffer::primary(checker, site.object, site.resource),
    };
    site.expand(checker, buffer, &formals, Ty::VOID, (update, is_signed.into()))
}

fn update(b: &mut Builder<'_>, call: &mut Call<'_>) -> Value {
    let ([buffer, address], op) = (call.args(), atomic_op(call.name));
    let (operands, original) = call.args[2..].split_at(operand_count(op));
    let index = with_constant(b, Op::Shr, address, if call.name.ends_with("64") { 3 } else { 2 });
    let pointer = word(b, buffer, index, 0);
    let held = b.pointee(pointer).1;
    let signed = |op: spirv::Op| Op::Native { opcode: op as u16, effects: Effects::UPDATES };
    let op = match op {
        Op::AtomicMin if call.detail != 0 => signed(spirv::Op::AtomicSMin),
        Op::AtomicMax if call.detail != 0 => signed(spirv::Op::AtomicSMax),
        _ => op,
    };
    let operands: Values = operands.iter().map(|&it| b.bitcast(it, held)).collect();
    let before = Ordering::relaxed(b).emit(b, op, pointer, call.traits, &operands);
    if let &[original] = original {
        let before = b.bitcast(before, b.pointee(original).1);
        b.store(original, before);
    }
    before
}
